#pragma once

#include "base/files.h"
#include "project/yaml.h"

#include <filesystem>
#include <map>

namespace daybook {

/// Unsaved text, by path relative to the project, that stands in for the file.
using Buffers = std::map<std::string, std::string>;

/// A project's folder as the user sees it: the disk, under any unsaved buffers.
/// Paths are relative to it, with forward slashes, or else absolute.
struct ProjectFolder {
    std::filesystem::path dir; ///< Absolute.
    const Buffers& buffers;

    /// Relative wherever the path lies inside the folder.
    std::string nameOf(const std::filesystem::path& path) const;
    bool has(const std::string& path) const;
    Result<std::string> read(const std::string& path, std::int64_t maxBytes = maxSourceFileBytes) const;
};

/// Reads the files that set a whole project up, and keeps what is needed to tell whether any has changed.
class SetupReader {
public:
    explicit SetupReader(ProjectFolder folder) : m_folder(std::move(folder)) {}

    const ProjectFolder& folder() const { return m_folder; }
    Result<std::string> readText(const std::string& path);
    /// A map, or null for an empty file.
    Result<Yaml> readMap(const std::string& path);

    /// Equal for two readers that were given the same files with the same text.
    const std::string& fingerprint() const { return m_fingerprint; }
    std::vector<Diagnostic> warnings;

private:
    ProjectFolder m_folder;
    std::string m_fingerprint;
};

} // namespace daybook
