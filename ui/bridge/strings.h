#pragma once

#include "base/result.h"
#include "base/secrets.h"

#include <QString>

#include <filesystem>

/// Between the engine's UTF-8 and Qt's text.
namespace daybook {

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString pathText(const std::filesystem::path& path) {
    return QString::fromStdU16String(path.u16string());
}

inline std::filesystem::path toPath(const QString& text) {
    return text.toStdU16String();
}

/// The message and its hint, with secrets masked, for a view that shows the place by other means.
inline QString explain(const Diagnostic& diagnostic) {
    QString text = toQt(maskSecrets(diagnostic.message));
    return diagnostic.hint.empty() ? text : text + '\n' + toQt(maskSecrets(diagnostic.hint));
}

} // namespace daybook
