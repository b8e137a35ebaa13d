#include "compile/context/run_values.h"

#include "compile/context/node_object.h"

#include <algorithm>

namespace daybook {
namespace {

using jinja::Dict;
using jinja::List;
using jinja::Value;

std::string_view statusOf(const NodeResult& result, const Node& node) {
    const bool isTest = node.kind == NodeKind::Test;
    switch (result.outcome) {
    case Outcome::Succeeded: return isTest ? "pass" : "success";
    case Outcome::Warned: return "warn";
    case Outcome::Skipped: return "skipped";
    default: return isTest ? "fail" : "error";
    }
}

Value resultsValue(const Manifest& manifest, const CompileRequest& request) {
    List results;
    for (const NodeResult& result : request.results) {
        const Node& node = manifest.node(result.node);
        results.emplace_back(Dict{{"node", nodeValue(node, &manifest)},
                                  {"status", statusOf(result, node)},
                                  {"message", result.message},
                                  {"execution_time", std::chrono::duration<double>(result.took).count()},
                                  {"adapter_response", Dict()},
                                  {"failures", nullptr},
                                  {"timing", List()},
                                  {"thread_id", "MainThread"}});
    }
    return results;
}

Value schemasValue(const Manifest& manifest, const CompileRequest& request, bool withDatabase) {
    List schemas;
    for (const NodeResult& result : request.results) {
        const Node& node = manifest.node(result.node);
        const Value schema = withDatabase ? Value::tuple({node.relation.database, node.relation.schema})
                                          : node.relation.schema;
        const bool isBuilt =
            node.kind == NodeKind::Model || node.kind == NodeKind::Seed || node.config.test.storeFailures;
        if (isBuilt && isSuccess(result.outcome) && std::ranges::find(schemas, schema) == schemas.end())
            schemas.push_back(schema);
    }
    return schemas;
}

} // namespace

Value runValue(const NodeContext& context, std::string_view name) {
    const bool isResult = name == "results" || name == "schemas" || name == "database_schemas";
    if (name != "selected_resources" && !(isResult && context.node.kind == NodeKind::Operation))
        return {};
    if (!context.manifest)
        return List();
    if (name == "results")
        return resultsValue(*context.manifest, *context.request);
    if (isResult)
        return schemasValue(*context.manifest, *context.request, name == "database_schemas");
    List ids;
    for (const NodeIndex index : context.request->selected)
        ids.emplace_back(context.manifest->node(index).id);
    return ids;
}

} // namespace daybook
