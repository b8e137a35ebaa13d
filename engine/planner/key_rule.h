#pragma once

#include "compile/manifest.h"

namespace daybook {

/// What a microbatch model's unique_key does.
enum class KeyRule {
    None,
    Replace, ///< A batch replaces its window, and takes its keys from other batches.
    Merge,   ///< dbt's plain merge: nothing is deleted.
};

/// For a node that has batches.
KeyRule keyRuleOf(const Dialect& dialect, const Node& node, bool readsThis);

} // namespace daybook
