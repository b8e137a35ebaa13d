#include "base/text.h"
#include "planner/materializations.h"
#include "planner/overwrite/overwrite_parts.h"
#include "planner/steps/schema_change.h"

#include <fmt/format.h>

namespace daybook {
namespace {

enum class Strategy { Append, Merge, DeleteInsert };

Result<Strategy> strategyOf(const Task& task) {
    const Config& config = task.config();
    const bool mergesByDefault = task.dialect().capabilities().mergesByDefault;
    const std::string name = !config.strategy.empty() && config.strategy != "default" ? config.strategy
                             : mergesByDefault                                        ? "merge"
                                                                                      : "delete+insert";
    if (name != "append" && name != "merge" && name != "delete+insert")
        return task.refuse(fmt::format("Daybook does not run the incremental_strategy '{}'", name),
                           "It runs append, merge, delete+insert, microbatch and insert_overwrite.");
    if (name == "append" || config.uniqueKey.empty())
        return Strategy::Append;
    if (name == "delete+insert" && !task.dialect().capabilities().transactions)
        return task.refuse("this warehouse cannot delete and insert in one transaction",
                           "Use merge or insert_overwrite.");
    return name == "merge" ? Strategy::Merge : Strategy::DeleteInsert;
}

Part writeIncrement(const Task& task, Strategy strategy, const Relation& stage,
                    const std::optional<Shape>& foreseen) {
    return [=](StepBuilder& builder, const Live* live) -> Result<> {
        const Dialect& dialect = task.dialect();
        const Relation& table = task.node().relation;
        TRY_ASSIGN(const Shape shape, settleShape(task, builder, live, table, stage, foreseen));
        TRY_ASSIGN(const Merge merge, mergeOf(task, table, stage, shape));
        builder.begin();
        builder.addAlterations(shape.alterations);
        if (strategy == Strategy::Merge) {
            builder.add(Purpose::Write, dialect.merge(merge), Reading::RowsWritten);
            return {};
        }
        if (strategy == Strategy::DeleteInsert)
            builder.add(Purpose::Write, dialect.deleteKeys(merge));
        builder.add(Purpose::Write, dialect.replaceRows(table, stage, shape.inserted, {}),
                    Reading::RowsWritten);
        return {};
    };
}

} // namespace

Result<> planIncremental(const Task& task, const Session& session, Job& job) {
    const Relation& table = task.node().relation;
    TRY_ASSIGN(const Strategy strategy, strategyOf(task));
    TRY_ASSIGN(const auto kind, task.catalog().kind(*session.connection, table, session.stop));
    if (task.fullRefresh || !isTable(kind))
        return planTable(task, session, job);

    CompileRequest request = task.request();
    request.incremental = true;
    TRY_ASSIGN(const Compiled forecast, compileNode(task.manifest(), task.index, request));
    job.origin = {task.node().file, forecast.sql, forecast.sourceLines};
    std::optional<Shape> foreseen;
    if (!forecast.needsWarehouse) {
        TRY_ASSIGN(auto existing, task.catalog().columns(*session.connection, table, session.stop));
        TRY_ASSIGN(foreseen, foreseeShape(task, session, table, withMaxPartitionInlined(task, forecast.sql),
                                          std::move(existing), job));
    }
    TRY_ASSIGN(const std::string header, renderHeader(task, session));
    TRY_ASSIGN(const Statements preparation, prepareSchema(task, session));

    // The rows are worked out under the table's lock: what is new depends on what another writer has added.
    const Relation stage = stageFor(task, "stage");
    Parts parts;
    addHooks(parts, task, task.config().preHooks, false, request);
    parts.push_back(plainly(&StepBuilder::beginBeforeStaging));
    parts.push_back(renderModel(task, {request}));
    addHooks(parts, task, task.config().preHooks, true, request);
    parts.push_back(plainly(
        [=](StepBuilder& builder) { addStaging(task, builder, header, stage, builder.selects.front()); }));
    parts.push_back(writeIncrement(task, strategy, stage, foreseen));
    addGrants(parts, task, *kind);
    addCommit(parts, task, task.config().postHooks, request);

    StepBuilder builder(task, table);
    builder.step.repeatable = strategy != Strategy::Append;
    builder.add(Purpose::Prepare, preparation);
    builder.add(Purpose::Cleanup, task.dialect().dropStage(stage));
    TRY_ASSIGN(job.steps.emplace_back(), assemble(std::move(builder), std::move(parts)));
    return {};
}

} // namespace daybook
