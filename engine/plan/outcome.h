#pragma once

#include <optional>
#include <string_view>

namespace daybook {

/// How an attempt, a job or a run ended.
enum class Outcome {
    Running,
    Succeeded,
    Warned, ///< A data test found rows, at the severity warn.
    Failed,
    Held, ///< It would delete what may not be recoverable, and waits for consent.
    Cancelled,
    Interrupted, ///< Its process died.
    Skipped,     ///< Something that it depends on did not succeed.
    Unknown,     ///< The connection was lost while an append committed.
};

/// `succeeded`, `failed` and so on: the word on screen, in JSON and in history.
std::string_view outcomeName(Outcome outcome);
std::optional<Outcome> parseOutcome(std::string_view name);

inline bool isSuccess(Outcome outcome) {
    return outcome == Outcome::Succeeded || outcome == Outcome::Warned;
}

} // namespace daybook
