#pragma once

#include "compile/config.h"
#include "dialect/dialect.h"

namespace daybook {

enum class NodeKind { Model, Source, Seed, Test, Snapshot, Analysis, UnitTest, Operation, Exposure };

/// A node's place in its manifest.
using NodeIndex = std::size_t;

struct Node {
    NodeKind kind = NodeKind::Model;
    std::string id;   ///< dbt's unique id: `model.shop.sales`.
    std::string name; ///< For a source, `source.table`.
    std::string package;
    std::string file;     ///< Relative to the project.
    std::string yamlFile; ///< The file that has its properties, if one does.
    std::string description;
    Relation relation;
    Config config;
    std::optional<Diagnostic> error; ///< Why it cannot be compiled. The rest of the project is unharmed.
    std::string unsupported;         ///< Why it is not run, by name: "a Python model".
};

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
    std::map<std::string, std::string> buffers;
    /// Keys that stand in for the target's, such as a typed password.
    std::map<std::string, std::string> targetKeys;
};

/// A project, parsed for one target. Immutable, and safe to share between threads.
struct Manifest {
    LoadOptions options;
    std::string projectName;
    std::filesystem::path targetPath; ///< Absolute.
    std::vector<std::string> targetNames;
    std::shared_ptr<const Dialect> dialect;
    int threads = 1;

    /// The enabled nodes, each after its parents.
    std::vector<std::shared_ptr<const Node>> nodes;
    std::vector<std::vector<NodeIndex>> parents;
    std::vector<std::vector<NodeIndex>> children;
    std::vector<NodeIndex> onRunStart; ///< Operations, in order.
    std::vector<NodeIndex> onRunEnd;
    std::vector<Diagnostic> problems; ///< All errors and warnings, the nodes' own included.

    const Node& node(NodeIndex index) const { return *nodes[index]; }
    std::optional<NodeIndex> find(std::string_view id) const;
};

/// Fails only where nothing of the project can be used. Given the previous manifest, it does again only what
/// the changed files, buffers and options touch.
Result<std::shared_ptr<const Manifest>> loadManifest(const LoadOptions& options,
                                                     const std::shared_ptr<const Manifest>& previous = {});

} // namespace daybook
