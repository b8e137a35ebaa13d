#include "compile/context/node_context.h"

#include "compile/context/functions.h"
#include "compile/context/node_object.h"
#include "compile/context/run_values.h"

#include <QScopeGuard>
#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace daybook {
namespace {

using jinja::Value;

constexpr int maxVarDepth = 40;

/// `dbt_utils`, `builtins` or `context`: a set of names that are looked up when they are used.
class NameSpace final : public jinja::Object {
public:
    using Finder = std::function<Value(std::string_view)>;

    NameSpace(Finder find, const MacroTable::Names* listed) : m_find(std::move(find)), m_listed(listed) {}

    std::string_view typeName() const override { return "dict"; }
    bool isMapping() const override { return true; }
    Result<Value> item(const Value& key) override { return m_find(key.str()); }

    std::optional<jinja::List> iterate() override {
        std::set<std::string_view> names;
        if (m_listed) {
            for (const auto& [name, macro] : *m_listed)
                names.insert(name);
        }
        return jinja::List(names.begin(), names.end());
    }

private:
    Finder m_find;
    const MacroTable::Names* m_listed;
};

Value nameSpace(NameSpace::Finder find, const MacroTable::Names* listed = nullptr) {
    return std::make_shared<NameSpace>(std::move(find), listed);
}

const jinja::Dict& sharedNames() {
    static const jinja::Dict names = [] {
        jinja::Dict all = nodeFunctions();
        all.update(warehouseFunctions());
        return all;
    }();
    return names;
}

Invocation invocationFor(const Setup& setup, const CompileRequest* request) {
    Invocation invocation = setup.invocation;
    if (request) {
        invocation.id = request->invocationId;
        invocation.now = request->now == Instant() ? invocation.now : request->now;
        invocation.fullRefresh = invocation.fullRefresh || request->fullRefresh;
    }
    return invocation;
}

} // namespace

NodeContext::NodeContext(Scope scope, const Node& node, const CompileRequest* request,
                         const Manifest* manifest)
    : BaseContext(invocationFor(scope.setup, request)), scope(scope), node(node),
      package(*scope.setup.package(node.package)), request(request), manifest(manifest),
      execute(manifest != nullptr) {}

Value NodeContext::lookup(std::string_view name) {
    Value value = macro(package.name, name);
    if (value.isMissing() && package.name != scope.setup.root().name)
        value = macro(scope.setup.root().name, name);
    if (value.isMissing())
        value = macro(builtInPackage, name);
    if (!value.isMissing())
        return value;
    const auto named = scope.macros.packages().find(name);
    if (named == scope.macros.packages().end())
        return {};
    return nameSpace([this, named](std::string_view inner) { return macro(named->first, inner); },
                     &named->second.macros);
}

Value NodeContext::macro(std::string_view packageName, std::string_view name) {
    const Macro* entry = scope.macros.find(packageName, name);
    if (!entry)
        return packageName == builtInPackage ? builtIn(name) : Value();
    if (packageName != builtInPackage)
        found.macroFiles.insert(entry->file);
    if (const auto error = scope.runaways
                               ? scope.runaways->errorOf(entry->file->path, entry->definition->name)
                               : std::nullopt)
        return jinja::constantFunction(fail(*error));
    return entry->definition->macro;
}

Value NodeContext::builtIn(std::string_view name) {
    if (const Value* shared = sharedNames().findText(name))
        return *shared;
    if (name == "execute")
        return execute;
    if (name == "this")
        return self();
    if (name == "model")
        return modelValue(*this);
    if (name == "graph")
        return graphValue(manifest);
    if (name == "database")
        return node.relation.database;
    if (name == "schema")
        return node.relation.schema;
    if (name == "builtins")
        return nameSpace([this](std::string_view inner) { return builtIn(inner); });
    if (name == "context")
        return nameSpace([this](std::string_view inner) { return lookup(inner); });
    if (name == "defer_relation" || name == "sql" || name == "compiled_code")
        return Value::none();
    Value value = BaseContext::lookup(name);
    return value.isMissing() ? runValue(*this, name) : value;
}

Value NodeContext::self() {
    if (node.kind == NodeKind::Operation)
        return Value::none();
    if (!m_selfUse)
        m_selfUse = std::make_shared<RelationUse>();
    const Relation& relation = request && request->self ? *request->self : node.relation;
    return relationValue(*scope.setup.dialect, {.relation = relation, .use = m_selfUse});
}

bool NodeContext::readsThis() const {
    return m_selfUse &&
           (m_selfUse->printed || m_selfUse->rendered || (m_selfUse->schemaRead && m_selfUse->nameRead));
}

Result<Value> NodeContext::var(const std::string& name) {
    if (std::ranges::find(found.varsRead, name) == found.varsRead.end())
        found.varsRead.push_back(name);
    if (request && request->vars.contains(name))
        return request->vars.at(name);
    const Yaml* written = scope.setup.findVar(name, package);
    if (!written)
        return Value();
    if (!jinja::hasJinja(written->text))
        return toValue(*written, Dates::AsDates);

    const auto leave = qScopeGuard([&] { --m_varDepth; });
    if (++m_varDepth > maxVarDepth)
        return fail(fmt::format("the var '{}' is defined by itself", name));
    // With no file of its own, an error in the var's template is placed at the call.
    TRY_ASSIGN(const jinja::Template source, jinja::Template::parse(written->text));
    TRY_ASSIGN(jinja::Rendered rendered, jinja::render(source, *this, options()));
    return Value(std::move(rendered.text), std::move(rendered.marks));
}

std::string NodeContext::missingVarHint(const std::string& name) const {
    return unsetVarHint(name);
}

bool NodeContext::forgiveMissingVar(const std::string& name) {
    if (found.missingVar.empty())
        found.missingVar = name;
    return !manifest;
}

void NodeContext::log(std::string_view message) {
    if (execute && request->onLog)
        request->onLog(message);
}

jinja::Options NodeContext::options() const {
    return {.lenientUndefined = !execute, .stop = request ? request->stop : std::stop_token()};
}

NodeContext& contextOf(jinja::Render& render) {
    return dynamic_cast<NodeContext&>(render.context());
}

std::string unsetVarHint(const std::string& name) {
    return fmt::format(
        "Set it under `vars:` in dbt_project.yml or with --vars, or give a default: var('{}', 'value').",
        name);
}

} // namespace daybook
