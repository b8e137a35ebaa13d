#include "project/folder.h"

#include "base/text.h"

namespace daybook {

std::string ProjectFolder::nameOf(const std::filesystem::path& path) const {
    const std::filesystem::path whole = (dir / path).lexically_normal();
    const std::string inside = whole.lexically_relative(dir).generic_string();
    return inside.empty() || inside.starts_with("../") ? whole.generic_string() : inside;
}

bool ProjectFolder::has(const std::string& path) const {
    std::error_code ignored;
    return buffers.contains(path) || std::filesystem::exists(dir / path, ignored);
}

Result<std::string> ProjectFolder::read(const std::string& path, std::int64_t maxBytes) const {
    if (const auto buffer = buffers.find(path); buffer != buffers.end())
        return buffer->second;
    auto text = readTextFile(dir / path, maxBytes);
    if (!text)
        text.error().file = path;
    return text;
}

Result<std::string> SetupReader::readText(const std::string& path) {
    TRY_ASSIGN(std::string text, m_folder.read(path));
    m_fingerprint += path + digest(text);
    return text;
}

Result<Yaml> SetupReader::readMap(const std::string& path) {
    TRY_ASSIGN(const std::string text, readText(path));
    TRY_ASSIGN(Yaml root, parseYaml(text, path, &warnings));
    if (!root.isMap() && !root.isNull())
        return fail(
            {"the file must hold keys with values", path, root.place.span(), "Write `key: value` lines."});
    return root;
}

} // namespace daybook
