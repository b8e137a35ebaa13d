#include "base/text.h"
#include "compile/context/column_object.h"
#include "compile/context/dispatch.h"
#include "compile/context/functions.h"
#include "compile/context/node_context.h"
#include "compile/context/placement.h"
#include "compile/context/table_object.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Render;
using jinja::Value;

/// Each row becomes several objects, which a template's own memory limit does not see.
constexpr std::size_t maxTemplateRows = 500'000;

/// Fails, so that the render ends and a forecast is made instead, where the warehouse must not be asked.
Result<Connection*> connectionOf(NodeContext& context) {
    if (!context.request->connection) {
        context.found.needsWarehouse = true;
        return fail("this template has to ask the warehouse");
    }
    context.found.queried = true;
    return context.request->connection;
}

Result<QueryResult> sendStatement(NodeContext& context, const std::string& text) {
    const CompileRequest& request = *context.request;
    const bool writes = !sql::onlyReads(text, context.scope.setup.flavour);
    if (writes && request.access == Access::Read) {
        context.found.needsWrite = true;
        return QueryResult();
    }
    TRY_ASSIGN(Connection * connection, connectionOf(context));
    const auto start = std::chrono::steady_clock::now();
    SqlResult result = connection->execute(text, request.stop, maxTemplateRows);
    if (request.onStatement)
        request.onStatement(text, result,
                            std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start));
    if (writes && request.catalog)
        request.catalog->forget();
    if (!result)
        return fail("the warehouse refused this template's query: " + result.error().message);
    if (result->truncated)
        return fail(fmt::format("this template's query gives more than the limit of {} or {}",
                                counted(maxTemplateRows, "row"), counted(maxLimitedValues, "value")),
                    "Select only the rows and columns that the template needs.");
    return std::move(*result);
}

Result<QueryResult> sendValue(NodeContext& context, const Value& text) {
    const sql::Flavour flavour = context.scope.setup.flavour;
    const std::string placed =
        text.isString() ? placeRelations(text.asString(), text.marks(), flavour).sql : text.str();
    return sql::withoutTerminator(placed, flavour).empty() ? QueryResult() : sendStatement(context, placed);
}

Result<Value> sendAll(NodeContext& context, const Statements& statements) {
    for (const std::string& statement : statements) {
        if (context.execute)
            TRY(sendStatement(context, statement));
    }
    return "";
}

Result<Value> statementCall(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given,
               arguments.bind("statement", {"name", "fetch_result", "auto_begin", "language", "caller"}, 0));
    NodeContext& context = contextOf(render);
    if (given[4].isMissing())
        return fail("statement() needs a body", "Write {% call statement('name') %} ... {% endcall %}.");
    if (!context.execute)
        return "";
    TRY_ASSIGN(const Value text, render.call(given[4], {}));
    TRY_ASSIGN(const QueryResult result, sendValue(context, text));
    if (!given[0].isNull())
        context.statementResults.set(given[0], statementResultValue(result));
    return "";
}

Result<Value> loadResult(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("load_result", {"name"}));
    const NodeContext& context = contextOf(render);
    const Value* result = context.statementResults.find(given[0]);
    return result ? *result : Value::none();
}

Result<Value> storeResult(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("store_result", {"name", "response", "agate_table"}, 2));
    const Value table = given[2].isNull() ? tableValue({}) : given[2];
    contextOf(render).statementResults.set(given[0], storedResultValue(given[1], table));
    return "";
}

Result<Value> executeCall(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given,
               arguments.bind("adapter.execute", {"sql", "auto_begin", "fetch", "limit"}, 1));
    NodeContext& context = contextOf(render);
    TRY_ASSIGN(const QueryResult result, context.execute ? sendValue(context, given[0]) : QueryResult());
    const Value stored = statementResultValue(result);
    return Value::tuple({stored.get("response"), stored.get("table")});
}

Result<Relation> relationIn(const Value& value) {
    const auto* relation = value.as<RelationObject>();
    if (!relation)
        return fail(fmt::format("a relation is needed here, not {}", value.repr()),
                    "Pass ref(...), source(...) or this.");
    return relation->facts().relation;
}

Relation namedRelation(const NodeContext& context, const Value& database, const Value& schema,
                       const Value& identifier) {
    const auto text = [](const Value& part) { return part.isNull() ? "" : part.str(); };
    return {text(database), text(schema), text(identifier), context.scope.setup.home.quoting};
}

Result<std::optional<Dialect::SchemaListing>> listingOf(NodeContext& context, const Relation& relation) {
    if (!context.execute)
        return std::nullopt;
    TRY_ASSIGN(Connection * connection, connectionOf(context));
    return context.scope.setup.dialect->listSchema(*connection, relation, context.request->stop);
}

Result<std::optional<RelationKind>> kindOf(NodeContext& context, const Relation& relation) {
    TRY_ASSIGN(const auto listing, listingOf(context, relation));
    const std::string name = context.scope.setup.dialect->catalogName(relation);
    return listing && listing->contains(name) ? std::optional(listing->at(name)) : std::nullopt;
}

Result<Value> getRelation(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given,
               arguments.bind("adapter.get_relation", {"database", "schema", "identifier"}));
    NodeContext& context = contextOf(render);
    const Relation relation = namedRelation(context, given[0], given[1], given[2]);
    TRY_ASSIGN(const auto kind, kindOf(context, relation));
    if (!kind)
        return nullptr;
    return relationValue(*context.scope.setup.dialect, {relation, std::string(relationTypeName(*kind))});
}

Result<Value> relationsIn(NodeContext& context, Relation relation) {
    TRY_ASSIGN(const auto listing, listingOf(context, relation));
    jinja::List relations;
    for (const auto& [name, kind] : listing.value_or(Dialect::SchemaListing())) {
        relation.identifier = name;
        relations.push_back(
            relationValue(*context.scope.setup.dialect, {relation, std::string(relationTypeName(kind))}));
    }
    return relations;
}

Result<Value> listRelations(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("adapter.list_relations", {"database", "schema"}));
    return relationsIn(contextOf(render), namedRelation(contextOf(render), given[0], given[1], {}));
}

Result<Value> schemaExists(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("adapter.check_schema_exists", {"database", "schema"}));
    NodeContext& context = contextOf(render);
    TRY_ASSIGN(const auto listing, listingOf(context, namedRelation(context, given[0], given[1], {})));
    return listing.has_value();
}

Result<Value> listSchemas(Render& render, const Arguments&) {
    NodeContext& context = contextOf(render);
    if (!context.execute)
        return jinja::List();
    TRY_ASSIGN(Connection * connection, connectionOf(context));
    TRY_ASSIGN(const auto schemas,
               context.scope.setup.dialect->listSchemas(*connection, context.request->stop));
    return Value::listOf(schemas);
}

Result<std::vector<Column>> columnsOf(NodeContext& context, const Value& given) {
    if (!context.execute)
        return {};
    TRY_ASSIGN(const Relation relation, relationIn(given));
    TRY_ASSIGN(Connection * connection, connectionOf(context));
    return context.scope.setup.dialect->columns(*connection, relation, context.request->stop);
}

Value columnsAsValue(const Setup& setup, const std::vector<Column>& columns) {
    jinja::List values;
    for (const Column& column : columns)
        values.push_back(columnValue(column, setup.flavour, setup.dialect->quote(column.name)));
    return values;
}

Result<Value> getColumns(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("adapter.get_columns_in_relation", {"relation"}));
    TRY_ASSIGN(const auto columns, columnsOf(contextOf(render), given[0]));
    return columnsAsValue(contextOf(render).scope.setup, columns);
}

Result<Value> getMissingColumns(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given,
               arguments.bind("adapter.get_missing_columns", {"from_relation", "to_relation"}));
    TRY_ASSIGN(auto columns, columnsOf(contextOf(render), given[0]));
    TRY_ASSIGN(const auto present, columnsOf(contextOf(render), given[1]));
    std::erase_if(columns, [&](const Column& column) {
        return std::ranges::find(present, column.name, &Column::name) != present.end();
    });
    return columnsAsValue(contextOf(render).scope.setup, columns);
}

/// A method whose one argument is a relation.
Value onRelation(const char* name, Result<Value> (*act)(NodeContext&, const Relation&)) {
    return jinja::function([=](Render& render, const Arguments& arguments) -> Result<Value> {
        TRY_ASSIGN(const auto given, arguments.bind(name, {"relation"}));
        NodeContext& context = contextOf(render);
        if (!context.execute)
            return jinja::List();
        TRY_ASSIGN(const Relation relation, relationIn(given[0]));
        return act(context, relation);
    });
}

Result<Value> dropRelation(NodeContext& context, const Relation& relation) {
    TRY_ASSIGN(const auto kind, kindOf(context, relation));
    return sendAll(context,
                   {context.scope.setup.dialect->drop(relation, kind.value_or(RelationKind::Table))});
}

Result<Value> createSchema(NodeContext& context, const Relation& relation) {
    return sendAll(context, context.scope.setup.dialect->createSchema(relation));
}

/// The adapter's method is the dispatched macro of the same name.
Value viaMacro(const char* name) {
    return jinja::function([name](Render& render, const Arguments& arguments) -> Result<Value> {
        TRY_ASSIGN(const Value macro, dispatchCall(render, {{name, builtInPackage}}));
        TRY(render.call(macro, arguments));
        return "";
    });
}

Result<Value> quoteCall(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("adapter.quote", {"identifier"}));
    return contextOf(render).scope.setup.dialect->quote(given[0].str());
}

Result<Value> quoteAsConfigured(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("adapter.quote_as_configured", {"identifier", "quote_key"}));
    const Setup& setup = contextOf(render).scope.setup;
    const Quoting& quoting = setup.home.quoting;
    const std::string part = given[1].str();
    const bool quotes = part == "database" ? quoting.database
                        : part == "schema" ? quoting.schema
                                           : part == "identifier" && quoting.identifier;
    return quotes ? setup.dialect->quote(given[0].str()) : given[0];
}

Result<Value> createRelation(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given,
               arguments.bind("Relation.create",
                              {"database", "schema", "identifier", "type", "quote_policy", "include_policy"},
                              0));
    const NodeContext& context = contextOf(render);
    RelationFacts facts{namedRelation(context, given[0], given[1], given[2]),
                        given[3].isNull() ? "" : given[3].str()};
    applyPolicy(facts.relation.quoting, given[4]);
    applyPolicy(facts.included, given[5]);
    return relationValue(*context.scope.setup.dialect, std::move(facts));
}

} // namespace

jinja::Dict warehouseFunctions() {
    const Value relationClass = jinja::record(
        "Relation",
        {{"create", jinja::function(createRelation)}, {"Table", "table"}, {"View", "view"}, {"CTE", "cte"}});
    const Value nothing = jinja::constantFunction("");
    const jinja::Dict adapter = {
        {"dispatch", jinja::function(dispatchCall)},
        {"type", jinja::function([](Render& render, const Arguments&) -> Result<Value> {
             return contextOf(render).invocation().target["type"].text;
         })},
        {"quote", jinja::function(quoteCall)},
        {"quote_as_configured", jinja::function(quoteAsConfigured)},
        {"execute", jinja::function(executeCall)},
        {"get_relation", jinja::function(getRelation)},
        {"get_columns_in_relation", jinja::function(getColumns)},
        {"get_missing_columns", jinja::function(getMissingColumns)},
        {"check_schema_exists", jinja::function(schemaExists)},
        {"list_schemas", jinja::function(listSchemas)},
        {"list_relations", jinja::function(listRelations)},
        {"list_relations_without_caching", onRelation("list_relations_without_caching",
                                                      [](NodeContext& context, const Relation& schema) {
                                                          return relationsIn(context, schema);
                                                      })},
        {"drop_relation", onRelation("adapter.drop_relation", dropRelation)},
        {"create_schema", onRelation("adapter.create_schema", createSchema)},
        {"drop_schema", viaMacro("drop_schema")},
        {"rename_relation", viaMacro("rename_relation")},
        {"truncate_relation", viaMacro("truncate_relation")},
        // A template's statements commit by themselves, and nothing here is cached.
        {"commit", nothing},
        {"commit_if_has_connection", nothing},
        {"cache_added", nothing},
        {"cache_dropped", nothing},
        {"cache_renamed", nothing},
        {"verify_database", nothing},
        {"Relation", relationClass},
        {"Column", columnClass()},
    };
    return {
        {"adapter", jinja::record("adapter", adapter)},
        {"api", jinja::record("api", {{"Relation", relationClass}, {"Column", columnClass()}})},
        {"statement", jinja::function(statementCall)},
        {"load_result", jinja::function(loadResult)},
        {"store_result", jinja::function(storeResult)},
    };
}

} // namespace daybook
