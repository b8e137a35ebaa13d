#include "dialect/target.h"

#include <QDir>

namespace daybook {

std::string Target::value(std::initializer_list<std::string_view> names, std::string_view fallback) const {
    for (const std::string_view key : names)
        if (const auto found = keys.find(key); found != keys.end() && !found->second.empty())
            return found->second;
    return std::string(fallback);
}

std::filesystem::path Target::path(std::string_view key) const {
    const std::string written = value({key});
    if (written.starts_with("~/"))
        return QDir::home().filesystemAbsolutePath() / written.substr(2);
    return written.empty() ? std::filesystem::path() : projectDir / written;
}

tl::unexpected<Diagnostic> targetError(const Target& target, std::string message, std::string hint) {
    return fail({.message = std::move(message), .file = target.file, .hint = std::move(hint)});
}

} // namespace daybook
