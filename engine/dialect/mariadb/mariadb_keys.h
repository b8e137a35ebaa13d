#pragma once

#include "dialect/dialect.h"

namespace daybook {

/// Finds rows by their keys without comparing every pair. The server gives an index to a subquery that it has
/// to copy, but cannot index long text, so such a key is found by its start and then compared whole.
class KeyLookup {
public:
    explicit KeyLookup(const Merge& merge);

    bool hasLongKeys() const { return !m_longKeys.empty(); }

    enum class Keep { Keys, DistinctKeys, AllColumns };
    /// A subquery that the server copies and indexes: columns of `source`, and the starts of its long keys.
    std::string indexed(Keep keep, std::string_view source) const;
    /// What to compare of a row of an `indexed` subquery. `row` is empty, or an alias and a dot.
    std::vector<std::string> ofIndexed(std::string_view row) const;
    /// The same values, of any other row.
    std::vector<std::string> ofPlain(std::string_view row) const;
    /// The condition that two such rows have the same keys.
    std::string pairing(std::string_view indexedRow, std::string_view plainRow) const;

private:
    std::vector<std::string> m_keys;
    std::vector<std::string> m_shortKeys;
    std::vector<std::string> m_longKeys;
};

} // namespace daybook
