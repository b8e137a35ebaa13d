#pragma once

#include "compile/compiler.h"
#include "compile/context/relation_object.h"
#include "compile/context/runaways.h"
#include "compile/macro_table.h"
#include "compile/setup.h"

#include <set>

namespace daybook {

/// What every node of a project is rendered with.
struct Scope {
    const Setup& setup;
    const MacroTable& macros;
    Runaways* runaways = nullptr; ///< While a project is loaded.
};

/// What a node's templates did.
struct RenderFindings {
    struct Call {
        Reference reference;
        std::shared_ptr<RelationUse> use;
    };

    /// While parsing.
    std::vector<Setting> configs;
    std::vector<Call> calls;
    std::set<const SourceFile*> macroFiles;
    std::string missingVar; ///< The first that was taken as none.

    /// While compiling.
    std::vector<NodeIndex> ephemerals;
    std::vector<std::string> varsRead;
    bool readsBatch = false;
    bool queried = false;
    bool needsWarehouse = false;
    bool needsWrite = false;
};

/// dbt's context for one node. Without a manifest the node is being parsed: `ref` and `config` only take
/// note, and nothing is asked of the warehouse.
class NodeContext final : public BaseContext {
public:
    NodeContext(Scope scope, const Node& node, const CompileRequest* request = nullptr,
                const Manifest* manifest = nullptr);

    jinja::Value lookup(std::string_view name) override;
    Result<jinja::Value> var(const std::string& name) override;
    std::string missingVarHint(const std::string& name) const override;
    bool forgiveMissingVar(const std::string& name) override;
    void log(std::string_view message) override;

    /// A name of dbt's own, whatever macro overrides it.
    jinja::Value builtIn(std::string_view name);
    /// A package's macro. Missing if it has none of that name.
    jinja::Value macro(std::string_view package, std::string_view name);
    jinja::Options options() const;
    bool readsThis() const;

    const Scope scope;
    const Node& node;
    const Package& package;
    const CompileRequest* const request;
    const Manifest* const manifest;

    /// False while parsing, and for a forecast of SQL that needs the warehouse.
    bool execute = false;
    bool filtersInputs = false;
    RenderFindings found;
    jinja::Dict statementResults;

private:
    jinja::Value self();

    std::shared_ptr<RelationUse> m_selfUse;
    int m_varDepth = 0;
};

/// The context in which a native function of this folder was called.
NodeContext& contextOf(jinja::Render& render);

/// What to do about a var that a node or its YAML reads, and that is not set.
std::string unsetVarHint(const std::string& name);

} // namespace daybook
