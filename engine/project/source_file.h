#pragma once

#include "jinja/template.h"
#include "project/package.h"

namespace daybook {

enum class FileRole { Model, PythonModel, Seed, Test, Snapshot, Analysis, Macros, Docs, Properties };

/// Where a file lies.
struct FileLocation {
    FileRole role = FileRole::Model;
    std::size_t package = 0; ///< Among the project's packages; 0 is the project itself.
    std::string path;        ///< Relative to the project.
    std::size_t innerStart = 0;

    /// Below the folder that is searched: `marts/sales.sql`.
    std::string_view innerPath() const { return std::string_view(path).substr(innerStart); }
    std::string_view stem() const;
    bool operator==(const FileLocation&) const = default;
};

/// A file of the project, read and parsed. Immutable. A seed is only located.
struct SourceFile : FileLocation {
    std::string text;
    /// Why it could not be read or parsed. The text is then as much as there is, in whatever encoding.
    std::optional<Diagnostic> error;
    std::vector<Diagnostic> problems; ///< Warnings, and errors that spoil only one block.

    jinja::Template code;                  ///< Of a model, a test or an analysis.
    std::vector<jinja::Definition> blocks; ///< Of macros, docs and snapshots.
    Yaml yaml;                             ///< Of properties, not yet rendered.
};

using SourceFiles = std::vector<std::shared_ptr<const SourceFile>>;

std::shared_ptr<const SourceFile> parseSourceFile(FileLocation location, std::string text);

/// Every file that dbt would read, and unsaved ones that it would, by package and path. Where a file's text
/// is as it was in `previous`, that object is given again.
SourceFiles readSourceFiles(const ProjectFolder& folder, std::span<const Package> packages,
                            const SourceFiles& previous);

/// The files with only these read again. Nullopt if one is not among them, or has ceased to exist.
std::optional<SourceFiles> rereadSourceFiles(const ProjectFolder& folder, SourceFiles files,
                                             std::span<const std::string> paths);

} // namespace daybook
