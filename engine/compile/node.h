#pragma once

#include "compile/config.h"
#include "compile/settings.h"
#include "dialect/relation.h"
#include "project/source_file.h"

namespace daybook {

enum class NodeKind { Model, Source, Seed, Test, Snapshot, Analysis, UnitTest, Operation, Exposure };

/// dbt's resource type: `model`, `unit_test`.
std::string_view resourceTypeName(NodeKind kind);

/// A `ref` or a `source`, as it was called.
struct Reference {
    bool isSource = false;
    std::string package; ///< Empty unless it was given.
    std::string name;    ///< For a source, `source.table`.
    std::string version;
    Span span;             ///< In the node's file, or empty if a hook made the call.
    bool rendered = false; ///< `.render()` was called on it.
    bool printed = false;  ///< It stands in the SQL without `.render()`.
};

struct DocumentedColumn {
    std::string name;
    std::string description;
    std::string dataType;
    Span span; ///< Of its name, in the node's yamlFile.
};

/// A use of a generic test in YAML.
struct GenericTest {
    std::string package; ///< Empty unless it was given.
    std::string name;
    Yaml arguments; ///< Not yet rendered.
};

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

    Span span;                    ///< Of its name in `file`, unless it is the whole file.
    std::vector<std::string> fqn; ///< Its package, folders and name.
    std::string version;
    std::string latestVersion;
    bool enabled = true;
    /// False where an error may have hidden some of its configs.
    bool configKnown = true;
    Yaml properties; ///< Its entry in yamlFile, rendered.
    std::vector<DocumentedColumn> columns;
    Settings settings;
    std::vector<Reference> references;
    std::optional<GenericTest> genericTest;
    std::shared_ptr<const SourceFile> source; ///< Null for an operation.
    jinja::Template code;

    bool isPython() const { return source && source->role == FileRole::PythonModel; }
    bool isEphemeral() const { return config.materialized == "ephemeral"; }
    bool isMicrobatch() const {
        return config.materialized == "incremental" && config.strategy == "microbatch";
    }
};

} // namespace daybook
