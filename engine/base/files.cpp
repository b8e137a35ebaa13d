#include "base/files.h"

#include "base/text.h"

#include <QFile>
#include <QSaveFile>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

tl::unexpected<Diagnostic> fileError(const std::filesystem::path& path, std::string_view action,
                                     const QFileDevice& file) {
    return fail({.message = fmt::format("cannot {} the file: {}", action, file.errorString().toStdString()),
                 .file = path.string()});
}

/// UTF-16 without its mark passes for UTF-8 with NULs, at which drivers would cut a statement short.
bool isUtf8Text(std::string_view bytes) {
    return QByteArrayView(bytes).isValidUtf8() && bytes.find('\0') == std::string_view::npos;
}

int firstInvalidLine(std::string_view text) {
    const auto lines = split(text, "\n");
    return static_cast<int>(std::ranges::find_if_not(lines, isUtf8Text) - lines.begin()) + 1;
}

} // namespace

Result<std::string> readTextFile(const std::filesystem::path& path, std::int64_t maxBytes) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return fileError(path, "read", file);
    if (file.size() > maxBytes)
        return fail({.message = fmt::format("the file is larger than the limit of {} MB", maxBytes >> 20),
                     .file = path.string()});
    std::string text(static_cast<std::size_t>(file.size()), '\0');
    const qint64 size = file.read(text.data(), static_cast<qint64>(text.size()));
    if (size < 0)
        return fileError(path, "read", file);
    text.resize(static_cast<std::size_t>(size));
    if (!isUtf8Text(text))
        return fail({.message = "the file is not UTF-8 text",
                     .file = path.string(),
                     .span = {.line = firstInvalidLine(text), .column = 1},
                     .hint = "Save it as UTF-8."});
    if (text.starts_with("\xEF\xBB\xBF"))
        text.erase(0, 3);
    return text;
}

Result<> writeFile(const std::filesystem::path& path, std::string_view bytes) {
    QSaveFile file(QString::fromStdU16String(path.u16string()));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), static_cast<qint64>(bytes.size())) < 0 ||
        !file.commit())
        return fileError(path, "write", file);
    return {};
}

} // namespace daybook
