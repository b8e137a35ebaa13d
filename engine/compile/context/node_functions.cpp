#include "compile/context/functions.h"

#include "base/text.h"
#include "compile/context/config_object.h"
#include "compile/context/node_object.h"
#include "compile/node_names.h"
#include "compile/outline.h"
#include "compile/parse/relation_names.h"
#include "jinja/operations.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Render;
using jinja::Value;

Result<TimeColumn> timeColumnOf(const Node& input, const CompileRequest& request) {
    const std::string& sql = input.config.eventTime;
    if (!request.catalog || input.isEphemeral())
        return TimeColumn{sql};
    if (request.connection)
        return request.catalog->timeColumn(*request.connection, input.relation, sql, request.stop);
    return findTime(request.catalog->knownColumns(input.relation), sql);
}

Result<> addFilter(NodeContext& context, const Node& input, RelationFacts& facts) {
    if (!input.configKnown && input.config.eventTime.empty())
        return fail(fmt::format("cannot tell whether to filter '{}', as it has an error", input.name),
                    input.error ? "Mend this first: " + toText(*input.error) : "");
    facts.filtered = !input.config.eventTime.empty();
    const CompileRequest& request = *context.request;
    if (facts.filtered && request.window) {
        TRY_ASSIGN(const TimeColumn column, timeColumnOf(input, request));
        const TimeZone& zone = context.node.config.batching->timeline.zone;
        facts.where = "where " + context.scope.setup.dialect->inWindow(column, *request.window, zone);
    }
    return {};
}

Result<NodeIndex> findInput(const NodeContext& context, const Reference& reference) {
    const Manifest& manifest = *context.manifest;
    const auto index = resolve(manifest, reference, context.node.package);
    if (!index)
        return fail(manifest.names->whyNotFound(reference));
    const NodeIndex self = *manifest.find(context.node.id);
    const std::vector<NodeIndex>& parents = manifest.parents[self];
    const bool isOrdered = *index == self || std::ranges::find(parents, *index) != parents.end();
    if (!isOrdered && !reference.isSource && context.node.kind != NodeKind::Operation)
        return fail(fmt::format("{} is called only under a condition, so it is not known as an input",
                                callText(reference)),
                    fmt::format("Add this line to the top of the file: -- depends_on: {{{{ {} }}}}",
                                callText(reference)));
    return *index;
}

Result<Value> inputValue(Render& render, Reference reference) {
    NodeContext& context = contextOf(render);
    const Dialect& dialect = *context.scope.setup.dialect;
    if (!context.manifest) {
        reference.span = render.outermostSpan();
        const auto use = std::make_shared<RelationUse>();
        context.found.calls.push_back({std::move(reference), use});
        return relationValue(dialect, {.relation = context.node.relation, .use = use});
    }
    TRY_ASSIGN(const NodeIndex index, findInput(context, reference));
    const Node& input = context.manifest->node(index);
    // Where a source lies is part of what its error hides.
    if (input.kind == NodeKind::Source && input.error)
        return fail(*input.error);
    RelationFacts facts{.relation = input.relation, .node = index};
    if (input.isEphemeral()) {
        facts.relation = cteRelation(input);
        facts.type = "cte";
        context.found.ephemerals.push_back(index);
    }
    if (context.filtersInputs)
        TRY(addFilter(context, input, facts));
    if (const auto standIn = context.request->standIns.find(index);
        standIn != context.request->standIns.end())
        facts.standIn = standIn->second;
    return relationValue(dialect, std::move(facts));
}

Result<Value> refCall(Render& render, const Arguments& arguments) {
    const jinja::List& names = arguments.positional;
    if (names.empty() || names.size() > 2 || !std::ranges::all_of(names, &Value::isString))
        return fail("ref() takes a model's name, or a package's and a model's, as text",
                    "Write ref('my_model').");
    const Value version =
        arguments.keyword("version").isNull() ? arguments.keyword("v") : arguments.keyword("version");
    return inputValue(render, {.package = names.size() == 2 ? names[0].asString() : "",
                               .name = names.back().asString(),
                               .version = version.isNull() ? "" : version.str()});
}

Result<Value> sourceCall(Render& render, const Arguments& arguments) {
    const auto given = arguments.bind("source", {"source_name", "table_name"});
    if (!given || !std::ranges::all_of(*given, &Value::isString))
        return fail("source() takes a source's name and a table's, as text",
                    "Write source('shop', 'orders').");
    return inputValue(render,
                      {.isSource = true, .name = (*given)[0].asString() + "." + (*given)[1].asString()});
}

std::string messageIn(const Arguments& arguments) {
    return std::string(
        trim((arguments.positional.empty() ? arguments.keyword("msg") : arguments.positional[0]).str()));
}

Value exceptionsValue() {
    const Value raise = jinja::function(
        [](Render&, const Arguments& arguments) -> Result<Value> { return fail(messageIn(arguments)); });
    jinja::Dict names{
        {"warn", jinja::function([](Render& render, const Arguments& arguments) -> Result<Value> {
             contextOf(render).log("Warning: " + messageIn(arguments));
             return "";
         })}};
    for (const char* name :
         {"raise_compiler_error", "raise_database_error", "raise_fail_fast_error", "raise_not_implemented",
          "raise_dependency_error", "raise_parsing_error", "CompilationError"})
        names.set(name, raise);
    return jinja::record("exceptions", std::move(names));
}

Result<Value> isIncremental(Render& render, const Arguments&) {
    const NodeContext& context = contextOf(render);
    return context.manifest && context.request->incremental &&
           context.node.config.materialized == "incremental";
}

Result<Value> renderText(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("render", {"string"}));
    TRY_ASSIGN(const jinja::Template source, jinja::Template::parse(given[0].str()));
    TRY_ASSIGN(jinja::Rendered rendered,
               jinja::render(source, render.context(), contextOf(render).options()));
    return Value(std::move(rendered.text), std::move(rendered.marks));
}

Result<Value> tryOrFail(Render& render, const Arguments& arguments) {
    if (arguments.positional.size() < 2)
        return fail("try_or_compiler_error() takes a message and a function");
    auto result =
        render.call(arguments.positional[1],
                    {{arguments.positional.begin() + 2, arguments.positional.end()}, arguments.keywords});
    return result ? result : fail(arguments.positional[0].str());
}

/// Accepted while parsing, so that the rest of the node's inputs and configs are known.
Value refusedWhenCompiled(const char* what) {
    return jinja::function([what](Render& render, const Arguments&) -> Result<Value> {
        if (contextOf(render).manifest)
            return fail(fmt::format("Daybook does not support {}", what), "Build this node with dbt.");
        return "";
    });
}

/// `validation.any[...]`, whose checks are for dbt's own materializations.
class AnyValidator final : public jinja::Object {
public:
    std::string_view typeName() const override { return "validator"; }
    Result<Value> item(const Value&) override { return Value::none(); }
};

Value defaultNamer(NamePart part) {
    return jinja::function([part](Render& render, const Arguments& arguments) -> Result<Value> {
        TRY_ASSIGN(const auto given, arguments.bind("generate_name", {"custom_name", "node"}, 0));
        const auto field = [&](const char* name) {
            const Value value =
                given[1].isNull() ? Value() : jinja::attributeOf(given[1], name).value_or(Value());
            return value.isNull() ? "" : value.str();
        };
        return defaultName(part, given[0].isNull() ? std::nullopt : std::optional(given[0].str()),
                           field("name"), field("version"), contextOf(render).scope.setup.home);
    });
}

} // namespace

jinja::Dict nodeFunctions() {
    return {
        {"ref", jinja::function(refCall)},
        {"source", jinja::function(sourceCall)},
        {"config", configObject()},
        {"exceptions", exceptionsValue()},
        {"is_incremental", jinja::function(isIncremental)},
        {"render", jinja::function(renderText)},
        {"try_or_compiler_error", jinja::function(tryOrFail)},
        {"metric", refusedWhenCompiled("metric()")},
        {"function", refusedWhenCompiled("function()")},
        {"validation", jinja::record("validation", {{"any", std::make_shared<AnyValidator>()}})},
        {"default__generate_database_name", defaultNamer(NamePart::Database)},
        {"default__generate_schema_name", defaultNamer(NamePart::Schema)},
        {"default__generate_alias_name", defaultNamer(NamePart::Alias)},
    };
}

} // namespace daybook
