#include "compile/context/run_values.h"

#include "compile/context/node_object.h"

#include <algorithm>

namespace daybook {
namespace {

using jinja::Dict;
using jinja::List;
using jinja::Value;

std::string_view statusOf(const JobResult& job, bool isTest) {
    switch (job.outcome) {
    case Outcome::Succeeded: return isTest ? "pass" : "success";
    case Outcome::Warned: return "warn";
    case Outcome::Skipped: return "skipped";
    default: return isTest && job.rows ? "fail" : "error";
    }
}

Value resultValue(const Manifest& manifest, const NodeResult& result) {
    const Node& node = manifest.node(result.node);
    const JobResult& job = result.job;
    const bool isTest = node.kind == NodeKind::Test;
    Dict fields{{"node", nodeValue(node, &manifest)},
                {"status", statusOf(job, isTest)},
                {"message", job.message},
                {"execution_time", std::chrono::duration<double>(job.took).count()},
                {"adapter_response", job.rows && !isTest ? Dict{{"rows_affected", *job.rows}} : Dict()},
                {"failures", job.rows && isTest ? Value(*job.rows) : nullptr},
                {"timing", List()},
                {"thread_id", "MainThread"}};
    fields.set("to_dict", jinja::constantFunction(Value(fields)));
    return fields;
}

Value resultsValue(const Manifest& manifest, const CompileRequest& request) {
    List results;
    for (const NodeResult& result : request.results)
        results.push_back(resultValue(manifest, result));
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
        if (isBuilt && isSuccess(result.job.outcome) && std::ranges::find(schemas, schema) == schemas.end())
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
