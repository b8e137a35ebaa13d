#include "base/result.h"

#include "base/secrets.h"

#include <fmt/format.h>

namespace daybook {

std::string toText(const Diagnostic& diagnostic) {
    std::string text = diagnostic.file;
    if (!text.empty() && diagnostic.span.line > 0)
        text += fmt::format(":{}:{}", diagnostic.span.line, diagnostic.span.column);
    if (!text.empty())
        text += ": ";
    text += diagnostic.message;
    for (const std::string& call : diagnostic.trace)
        text += "\n  " + call;
    if (!diagnostic.hint.empty())
        text += "\n  " + diagnostic.hint;
    return maskSecrets(std::move(text));
}

} // namespace daybook
