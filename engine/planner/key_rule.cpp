#include "planner/key_rule.h"

namespace daybook {

KeyRule keyRuleOf(const Dialect& dialect, const Node& node, bool readsThis) {
    const ReplaceBy replaceBy = node.config.batching->replaceBy;
    if (!node.isMicrobatch() || node.config.uniqueKey.empty())
        return KeyRule::None;
    if (replaceBy == ReplaceBy::Key)
        return KeyRule::Merge;
    if (!dialect.capabilities().microbatchKeys)
        return KeyRule::None;
    return readsThis && replaceBy == ReplaceBy::Default ? KeyRule::Merge : KeyRule::Replace;
}

} // namespace daybook
