#pragma once

#include "compile/context/node_context.h"

#include <set>

namespace daybook {

inline constexpr std::size_t maxNodesInFile = 100'000;

/// An entry of a properties file that describes a node of another file.
struct Patch {
    NodeKind kind = NodeKind::Model;
    std::string stem; ///< Of the file that it describes; a snapshot's name.
    std::string name;
    std::string version;
    std::string latestVersion;
    Yaml entry; ///< Rendered.
    std::shared_ptr<const SourceFile> file;
    std::optional<Diagnostic> error;
    /// The file is broken, and only seems to have such an entry.
    bool guessed = false;
};

/// What one file defines, and what that depended on besides the file and the setup.
struct FileNodes {
    std::shared_ptr<const SourceFile> file;
    std::vector<std::shared_ptr<const Node>> nodes; ///< Disabled ones too.
    std::vector<Diagnostic> problems;
    std::vector<std::shared_ptr<const Patch>> patches;

    /// A source of a package, as `package.source`, that the file overrides, and why its tables cannot be
    /// read.
    std::vector<std::pair<std::string, Diagnostic>> overrides;

    struct Lookup {
        NodeKind kind = NodeKind::Model;
        std::string stem;
        std::vector<std::shared_ptr<const Patch>> found;
    };
    std::vector<Lookup> patchLookups;
    std::set<const SourceFile*> macroFiles;

    bool isOverfull() const { return nodes.size() > maxNodesInFile; }
};

/// The patches for a package's node; more than one is an error.
using PatchFinder = std::function<std::vector<std::shared_ptr<const Patch>>(NodeKind, std::string_view stem,
                                                                            std::size_t package)>;

/// Patches, and the sources, generic tests, snapshots, unit tests and exposures of a YAML file.
FileNodes parseProperties(Scope scope, const std::shared_ptr<const SourceFile>& file);

/// The model, seed, singular test, analysis or snapshots of any other file.
FileNodes parseCodeFile(Scope scope, const std::shared_ptr<const SourceFile>& file,
                        const PatchFinder& findPatches);

/// Whether the project's own dbt_project.yml turns off the node of a package's file.
bool isDisabledByProject(Scope scope, const std::shared_ptr<const SourceFile>& file);

/// The on-run-start and on-run-end hooks of all packages, the project's own last.
FileNodes parseOperations(Scope scope);

} // namespace daybook
