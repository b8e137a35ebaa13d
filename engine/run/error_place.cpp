#include "run/error_place.h"

#include "base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace daybook {

Diagnostic placeError(const Origin& origin, const std::string& message) {
    Diagnostic error{.message = message, .file = origin.file};
    static const QRegularExpression quoted(
        R"re("([^"\n]+)"|'([^'\n]+)|no such \w+: (\S+)|(?:column|function) ([\w.]+))re");
    const QRegularExpressionMatch match = quoted.match(QString::fromStdString(message));
    if (!match.hasMatch())
        return error;
    const QRegularExpression token(
        R"((?<!\w))" + QRegularExpression::escape(match.captured(match.lastCapturedIndex())) + R"((?!\w))",
        QRegularExpression::CaseInsensitiveOption);
    const auto lines = split(origin.sql, "\n");
    for (std::size_t i = 0; i < std::min(lines.size(), origin.sourceLines.size()); ++i)
        if (origin.sourceLines[i] > 0 && QString::fromUtf8(QByteArrayView(lines[i])).contains(token)) {
            error.span = {.line = origin.sourceLines[i], .column = 1};
            break;
        }
    return error;
}

} // namespace daybook
