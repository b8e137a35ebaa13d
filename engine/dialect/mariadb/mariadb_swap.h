#pragma once

#include "dialect/dialect.h"

/// One RENAME swaps tables atomically, and grants and views go by name.
namespace daybook {

struct RenameSwap {
    Relation live; ///< It may or may not exist by now.
    Relation built;
    Relation old; ///< Where `live` goes.
    std::span<const Relation> rebuiltLater;
};

/// Renames, and undoes that if it broke a view on the table which worked before.
Statements mariaDbSwap(const Dialect& dialect, const RenameSwap& swap);
/// The same for MySQL, which has neither RENAME IF EXISTS nor procedural statements outside stored programs.
Statements mySqlSwap(const Dialect& dialect, const RenameSwap& swap);

/// Runs the statement whose text the expression gives.
Statements executeText(std::string_view expression);

} // namespace daybook
