#pragma once

#include "compile/node.h"
#include "dialect/dialect.h"
#include "project/profile.h"

namespace daybook {

/// A node's place in its manifest.
using NodeIndex = std::size_t;

inline constexpr int maxThreads = 1024;

struct LoadOptions {
    std::filesystem::path projectDir;
    std::filesystem::path profilesDir; ///< Empty to search.
    std::string target;                ///< Empty for the profile's default.
    std::string targetPath;
    std::string vars; ///< YAML, as `--vars` takes it.
    Instant now;
    std::optional<int> threads;
    bool fullRefresh = false;
    std::string command = "run"; ///< For flags.WHICH.
    /// Unsaved text, by path relative to the project, that stands in for the file.
    Buffers buffers;
    /// The caller's word that nothing on disk has changed since the previous manifest, so that only the files
    /// whose buffers differ are read.
    bool onlyBuffersChanged = false;
    /// Keys that stand in for the target's, such as a typed password.
    std::map<std::string, std::string> targetKeys;
};

struct Setup;
struct Parsed;
class MacroTable;
class NodeNames;

/// A project, parsed for one target. Immutable, and safe to share between threads.
struct Manifest {
    LoadOptions options;
    std::string projectName;
    std::filesystem::path targetPath; ///< Absolute.
    std::vector<std::string> targetNames;
    std::shared_ptr<const Dialect> dialect;
    int threads = 1;
    Profile profile;
    std::vector<Package> packages; ///< The project itself first.
    SourceFiles files;

    /// The enabled nodes, each after its parents.
    std::vector<std::shared_ptr<const Node>> nodes;
    std::vector<std::vector<NodeIndex>> parents;
    std::vector<std::vector<NodeIndex>> children;
    std::vector<NodeIndex> onRunStart; ///< Operations, in order.
    std::vector<NodeIndex> onRunEnd;
    std::vector<Diagnostic> problems; ///< All errors and warnings, the nodes' own included.

    /// For this folder alone.
    std::shared_ptr<const Setup> setup;
    std::shared_ptr<const MacroTable> macros;
    std::shared_ptr<const Parsed> parsed;
    std::shared_ptr<const NodeNames> names;

    const Node& node(NodeIndex index) const { return *nodes[index]; }
    std::optional<NodeIndex> find(std::string_view id) const;
    std::int64_t errorCount() const;
};

/// The profile's chosen output, as a dialect takes it.
Target targetOf(const Profile& profile, const std::filesystem::path& projectDir);

/// Fails only where nothing of the project can be used. Given the previous manifest, it does again only what
/// the changed files, buffers and options touch.
Result<std::shared_ptr<const Manifest>> loadManifest(const LoadOptions& options,
                                                     const std::shared_ptr<const Manifest>& previous = {});

} // namespace daybook
