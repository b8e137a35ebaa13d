#pragma once

#include "batch/batch_set.h"

#include <nlohmann/json.hpp>

namespace daybook::cli {

using Json = nlohmann::ordered_json;

/// On one line of standard output, with secrets masked.
void printJson(Json document);

Json toJson(const Diagnostic& diagnostic);
Json toJson(const std::vector<Diagnostic>& diagnostics);
/// The ids of the batches; none where there is no timeline.
Json toJson(const BatchSet& batches, const std::optional<Timeline>& timeline);

inline Json toJson(Duration took) {
    return std::chrono::duration<double>(took).count();
}

inline Json toJson(Instant time) {
    return utcText(time);
}

inline Json toJson(std::int64_t number) {
    return number;
}

template <class T>
Json toJson(const std::optional<T>& value) {
    return value ? toJson(*value) : Json();
}

} // namespace daybook::cli
