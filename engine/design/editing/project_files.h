#pragma once

#include "design/editing/text_change.h"

#include <filesystem>
#include <optional>

namespace daybook::design {

/// The files that a person edits: not those that dbt, npm or pip write or install, nor hidden ones.
struct ProjectFiles {
    std::vector<std::string> files; ///< Relative to the project, in order.
    std::vector<std::filesystem::path> folders;
    /// Changes when one of the files does, or one of those named beside them.
    std::string fingerprint;
};

ProjectFiles listProjectFiles(const std::filesystem::path& projectDir,
                              const std::vector<std::string>& alsoWatched = {});

/// A file as the editor holds it. Its line endings stay in its text.
struct StoredText {
    std::string text;
    bool byteOrderMark = false;
    bool operator==(const StoredText&) const = default;
};

/// Nullopt if there is no such file.
Result<std::optional<StoredText>> readStored(const std::filesystem::path& path);
/// In one step. Makes its folder if need be.
Result<> writeStored(const std::filesystem::path& path, const StoredText& stored);

/// Writes nothing unless every file is still as its change found it. Removals come last, and go to the trash
/// where there is one.
Result<> writeChanges(const std::filesystem::path& projectDir, const std::vector<FileChange>& changes);

} // namespace daybook::design
