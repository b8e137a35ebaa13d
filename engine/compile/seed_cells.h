#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// An empty cell, or one that says `null`.
bool isNullCell(std::string_view cell);

/// Finds the first of dbt's types that holds every cell that it is shown.
class SeedTypeGuess {
public:
    void see(std::string_view cell);
    SeedType type() const;

private:
    bool m_whole = true;
    bool m_number = true;
    bool m_date = true;
    bool m_timestamp = true;    ///< With a space, whole seconds and no offset.
    bool m_isoTimestamp = true; ///< With a `T`.
    bool m_boolean = true;
};

/// A cell, which is not null, in the form that SQL has for its column's type.
std::string cellValue(std::string_view cell, SeedType type);

} // namespace daybook
