#include "json.h"

#include "base/secrets.h"

#include <cstdio>

namespace daybook::cli {
namespace {

/// Before the strings are escaped, after which a secret might not be found.
void maskStrings(Json& value) {
    if (value.is_string())
        value.get_ref<std::string&>() = maskSecrets(std::move(value.get_ref<std::string&>()));
    else if (value.is_structured())
        std::ranges::for_each(value, maskStrings);
}

} // namespace

void printJson(Json document) {
    maskStrings(document);
    const std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
    // Not through print(): masking again could strike a key or a number.
    std::fwrite(text.data(), 1, text.size(), stdout);
}

Json toJson(const Diagnostic& diagnostic) {
    return {{"severity", diagnostic.severity == Severity::Error ? "error" : "warning"},
            {"message", diagnostic.message},
            {"file", diagnostic.file},
            {"line", diagnostic.span.line},
            {"column", diagnostic.span.column},
            {"hint", diagnostic.hint},
            {"trace", diagnostic.trace}};
}

Json toJson(const std::vector<Diagnostic>& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics)
        list.push_back(toJson(diagnostic));
    return list;
}

Json toJson(const BatchSet& batches, const std::optional<Timeline>& timeline) {
    Json ids = Json::array();
    if (timeline)
        for (const Batch batch : batches.batches())
            ids.push_back(timeline->id(batch));
    return ids;
}

} // namespace daybook::cli
