#include "base/containers.h"
#include "base/text.h"
#include "planner/materializations.h"
#include "planner/steps/parts.h"
#include "sql/scanner.h"

#include <algorithm>
#include <set>

namespace daybook {
namespace {

/// As in dbt, the schemas of the selected nodes exist before on-run-start.
Result<Statements> createSchemas(const Task& task, const Session& session) {
    Statements statements;
    std::set<std::pair<std::string, std::string>> seen;
    for (const NodeIndex index : task.context->selected) {
        const Task other{.context = task.context, .index = index};
        const Node& node = other.node();
        if (node.kind == NodeKind::Test || !seen.emplace(node.relation.database, node.relation.schema).second)
            continue;
        TRY_ASSIGN(const Statements preparation, prepareSchema(other, session));
        append(statements, preparation);
    }
    return statements;
}

} // namespace

Result<> planOperation(const Task& task, const Session& session, const std::vector<NodeResult>& results,
                       Job& job) {
    StepBuilder builder(task, task.node().relation);
    builder.step.repeatable = false;
    builder.step.spoilsSession = true;
    if (std::ranges::count(task.manifest().onRunStart, task.index) > 0) {
        TRY_ASSIGN(const Statements schemas, createSchemas(task, session));
        builder.add(Purpose::Prepare, schemas);
    }
    CompileRequest request = task.request();
    request.results = results;
    const auto send = plainly([flavour = task.dialect().flavour()](StepBuilder& rendered) {
        if (sql::splitStatements(rendered.selects.front(), flavour).empty())
            return;
        rendered.add(Purpose::Hook, std::string(trim(rendered.selects.front())));
        rendered.step.statements.back().lands = true;
    });
    TRY_ASSIGN(job.steps.emplace_back(), assemble(std::move(builder), {renderModel(task, {request}), send}));
    return {};
}

} // namespace daybook
