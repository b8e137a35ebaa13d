#include "coverage/state.h"

#include "coverage/counting.h"

#include <array>

namespace daybook {
namespace {

const Tally* inputsAtBaseline(const BatchFacts& facts) {
    return facts.baseline && facts.baseline->inputs ? &*facts.baseline->inputs : nullptr;
}

bool builtByDaybook(const BatchFacts& facts) {
    return facts.baseline && facts.baseline->built;
}

bool inputsChanged(const BatchFacts& facts) {
    const Tally* before = inputsAtBaseline(facts);
    return before && facts.inputs && !sameRows(*before, *facts.inputs);
}

bool inputsExpired(const BatchFacts& facts) {
    if (!facts.expiring || !facts.inputs)
        return false;
    const Tally* before = inputsAtBaseline(facts);
    const std::int64_t left = facts.inputs->rows;
    return left == 0 || (before && left < before->rows) || (facts.rowForRow && left < *facts.rows);
}

/// What is left to say of a batch that agrees with its inputs' counts.
Reason judgeUpstream(const BatchFacts& facts, Reason otherwise) {
    if (facts.baseline && facts.parentBuilt && *facts.parentBuilt > facts.baseline->at)
        return Reason::ParentRebuilt;
    if (facts.parentGap)
        return Reason::ParentBehind;
    return builtFromOtherSql(facts) ? Reason::OtherSql : otherwise;
}

Reason judgeWithoutRows(const BatchFacts& facts) {
    if (facts.parentGap == State::Missing)
        return Reason::ParentMissing;
    if (!facts.inputs) {
        if (builtByDaybook(facts))
            return judgeUpstream(facts, Reason::RunGaveNone);
        return facts.hasDatedInputs ? Reason::InputsNotCounted : Reason::NoDatedInputs;
    }
    if (facts.inputs->rows == 0)
        return Reason::NoInputRows;
    const bool sameInputs = inputsAtBaseline(facts) && !inputsChanged(facts);
    const bool allTaken = facts.keysMoved >= (builtByDaybook(facts) ? 1 : facts.inputs->rows);
    if (facts.superseded >= facts.inputs->rows || (sameInputs && allTaken))
        return Reason::KeysMoved;
    return sameInputs && builtByDaybook(facts) ? judgeUpstream(facts, Reason::RunGaveNone) : Reason::NoRows;
}

Reason judgeWithRows(const BatchFacts& facts) {
    if (inputsExpired(facts))
        return Reason::InputsExpired;
    const bool judgedByCounts =
        facts.rowForRow && facts.inputs && !(builtByDaybook(facts) && inputsAtBaseline(facts));
    const std::int64_t movedOn = std::max(facts.keysMoved, facts.superseded);
    if (judgedByCounts && (*facts.rows > facts.inputs->rows || *facts.rows + movedOn < facts.inputs->rows))
        return Reason::CountsDiffer;
    if (inputsChanged(facts)) {
        if (facts.inputs->rows == inputsAtBaseline(facts)->rows)
            return Reason::InputRowsChanged;
        if (!judgedByCounts || *facts.rows != facts.inputs->rows)
            return Reason::InputCountChanged;
    }
    return judgeUpstream(facts, Reason::HasRows);
}

} // namespace

std::string_view stateName(State state) {
    constexpr std::array<std::string_view, 6> names{"filled",   "missing", "stale",
                                                    "outdated", "empty",   "unknown"};
    return names[static_cast<std::size_t>(state)];
}

State stateOf(Reason reason) {
    switch (reason) {
    case Reason::HasRows:
    case Reason::InputsExpired: return State::Filled;
    case Reason::NoRows:
    case Reason::ParentMissing: return State::Missing;
    case Reason::InputCountChanged:
    case Reason::InputRowsChanged:
    case Reason::CountsDiffer:
    case Reason::ParentRebuilt:
    case Reason::ParentBehind: return State::Stale;
    case Reason::OtherSql: return State::Outdated;
    case Reason::NoInputRows:
    case Reason::RunGaveNone:
    case Reason::KeysMoved: return State::Empty;
    case Reason::NotCounted:
    case Reason::InputsNotCounted:
    case Reason::NoDatedInputs: break;
    }
    return State::Unknown;
}

bool builtFromOtherSql(const BatchFacts& facts) {
    return facts.baseline && !facts.baseline->sqlDigest.empty() && !facts.sqlDigest.empty() &&
           facts.baseline->sqlDigest != facts.sqlDigest;
}

Reason judge(const BatchFacts& facts) {
    if (!facts.rows)
        return Reason::NotCounted;
    return *facts.rows == 0 ? judgeWithoutRows(facts) : judgeWithRows(facts);
}

} // namespace daybook
