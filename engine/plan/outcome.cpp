#include "plan/outcome.h"

#include <algorithm>
#include <array>

namespace daybook {
namespace {

constexpr std::array<std::string_view, 9> outcomeNames{
    "running", "succeeded", "warned", "failed", "held", "cancelled", "interrupted", "skipped", "unknown"};

} // namespace

std::string_view outcomeName(Outcome outcome) {
    return outcomeNames[static_cast<std::size_t>(outcome)];
}

std::optional<Outcome> parseOutcome(std::string_view name) {
    const auto* found = std::ranges::find(outcomeNames, name);
    if (found == outcomeNames.end())
        return std::nullopt;
    return static_cast<Outcome>(found - outcomeNames.begin());
}

} // namespace daybook
