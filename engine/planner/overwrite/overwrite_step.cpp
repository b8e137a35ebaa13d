#include "base/text.h"
#include "planner/microbatch/rebuild.h"
#include "planner/overwrite/overwrite_parts.h"
#include "planner/steps/model_time.h"

#include <fmt/format.h>

namespace daybook {
namespace {

using SharedOverwrite = std::shared_ptr<const Overwrite>;

BatchSet stagedBatches(const Findings& findings) {
    BatchSet batches;
    for (const auto& [batch, rows] : *findings.staged)
        batches.add(batch);
    return batches;
}

PartitionWrite partitionWrite(const Task& task, const Relation& table, const Relation& stage,
                              std::vector<std::string> columns, const BatchSet& batches) {
    const Batching& batching = *task.config().batching;
    return {.table = table,
            .stage = stage,
            .family = task.node().relation,
            .token = digest(task.context->invocationId + table.identifier).substr(0, 6),
            .columns = std::move(columns),
            .field = batching.eventTime,
            .timeline = batching.timeline,
            .batches = batches};
}

std::string overwriteStrayHint(const OverwriteRound& round) {
    if (!round.batches)
        return "Every row needs a partition. Filter such rows out, or give them a value.";
    if (round.request.vars.empty())
        return "dbt would insert them again on every run. Keep the model's WHERE clause to its partitions config.";
    return "A backfill may only give rows of the chosen partitions. Check that the model's WHERE clause keeps to " +
           joinMapped(round.request.vars, " and ",
                      [](const auto& var) { return var.first + "=" + var.second; }) +
           ".";
}

/// Copies the partitions that have new rows, and clears the others.
void copyAndClear(const Task& task, StepBuilder& builder, const Dated& table, const Relation& stage,
                  BatchSet replaced, const BatchSet& filled) {
    std::vector<std::string> ids;
    for (const Batch batch : filled.batches()) {
        ids.push_back(partitionId(task.config().batching->timeline, batch));
        replaced.remove(batch);
    }
    addPartitionCopies(task, builder, stage, ids);
    if (!replaced.empty())
        builder.add(Purpose::Write,
                    fmt::format("delete from {}\nwhere {}", task.dialect().render(table.relation),
                                BatchChecks(task).inBatches(table.time, replaced)));
}

/// `filled` are those of the partitions that have new rows.
void replacePartitions(const Overwrite& work, StepBuilder& builder, const Dated& table, const Relation& stage,
                       const Shape& shape, const BatchSet& replaced, const BatchSet& filled) {
    const Task& task = work.task;
    const BatchChecks checks(task);
    builder.begin();
    builder.add(Purpose::Check, checks.countByBatch(table, checks.inBatches(table.time, replaced)),
                Reading::TableRows);
    checks.addEarliestInputs(builder, work.inputs, replaced.span());
    builder.addAlterations(shape.alterations);
    if (work.method == OverwriteMethod::CopyJobs && suitsCopyJobs(shape))
        copyAndClear(task, builder, table, stage, replaced, filled);
    else if (work.method == OverwriteMethod::NativeTables || work.method == OverwriteMethod::Ingested)
        builder.add(Purpose::Write, task.dialect().writePartitions(partitionWrite(task, table.relation, stage,
                                                                                  shape.inserted, replaced)));
    else
        builder.add(
            Purpose::Write,
            task.dialect().replaceRows(table.relation, stage, shape.inserted, [&](std::string_view prefix) {
                return checks.inBatches({std::string(prefix) + table.time.sql, table.time.kind}, replaced);
            }));
}

void forecastUnknownPartitions(const Overwrite& work, StepBuilder& builder, const Relation& stage,
                               const Shape& shape) {
    const Task& task = work.task;
    builder.begin();
    builder.addAlterations(shape.alterations);
    if (work.method == OverwriteMethod::Rows)
        builder.add(Purpose::Write,
                    task.dialect().replaceRows(task.node().relation, stage, shape.inserted, [](auto) {
                        return "/* in the partitions that the stage has rows for */";
                    }));
    else
        builder.add(Purpose::Write, "-- each partition that the stage has rows for is replaced whole");
}

/// Where the partitions depend on the staged rows, it defers once those are counted.
Part checkAndReplace(const SharedOverwrite& work, const OverwriteRound& round, const Relation& stage) {
    return [=](StepBuilder& builder, const Live* live) -> Result<> {
        const Task& task = work->task;
        TRY_ASSIGN(const Shape shape, settleOverwriteShape(*work, builder, live, stage));
        TRY_ASSIGN(const TimeColumn time, stagedTime(task, shape));
        const Dated table{task.node().relation, ingestionTime(task).value_or(tableTime(shape, time))};
        BatchSet filled = round.batches.value_or(BatchSet());
        if (live && live->findings.staged) {
            filled = stagedBatches(live->findings);
            builder.step.batches.add(filled);
        } else {
            BatchChecks(task).addStagedRows(builder, {stage, time});
            BatchChecks(task).addRounding(builder, {stage, time}, shape);
            if (!round.emptiesListed || work->method == OverwriteMethod::CopyJobs)
                builder.defer();
        }
        const BatchSet replaced = round.emptiesListed ? *round.batches : filled;
        if (!replaced.empty())
            replacePartitions(*work, builder, table, stage, shape, replaced, filled);
        else if (builder.deferring())
            forecastUnknownPartitions(*work, builder, stage, shape);
        return {};
    };
}

Part stageUnheldRows(const SharedOverwrite& work, const BatchSet& held, const Relation& stage) {
    return plainly([=](StepBuilder& builder) {
        const Task& task = work->task;
        std::string select = builder.selects.front();
        if (!held.empty()) {
            const TimeColumn unknown{task.config().batching->eventTime};
            const TimeColumn time = stagedTime(task, work->shape.value_or(Shape())).value_or(unknown);
            select = fmt::format("select * from (\n{}\n) daybook_model\nwhere {}", select,
                                 BatchChecks(task).outsideBatches(time, held));
        }
        addStaging(task, builder, work->header, stage, select);
    });
}

void refuseNullPartitions(const Task& task, StepBuilder& builder, const Relation& staged) {
    builder.addRefusal(fmt::format("select count(*) from {} where {} is null", task.dialect().render(staged),
                                   task.config().batching->eventTime),
                       fmt::format("whose {} is NULL, so nothing was written. Every row needs a partition.",
                                   task.config().batching->eventTime));
}

/// For a table whose partitions a query cannot make: they are made for the rows, once those are staged.
Part buildFromStage(const Overwrite& work, const Relation& aside, const Relation& stage) {
    return [work, aside, stage](StepBuilder& builder, const Live* live) -> Result<> {
        const Task& task = work.task;
        const Dialect& dialect = task.dialect();
        Shape shape;
        if (live) {
            TRY_ASSIGN(shape.staged, dialect.columns(*live->session.connection, stage, live->session.stop));
        } else {
            builder.defer();
        }
        TRY_ASSIGN(const TimeColumn time, stagedTime(task, shape));
        if (!live || !live->findings.staged) {
            refuseNullPartitions(task, builder, stage);
            builder.add(Purpose::Check, BatchChecks(task).countByBatch({stage, time}), Reading::StagedRows);
            builder.defer();
            builder.add(Purpose::Stage,
                        "-- the table is made, with each partition that the stage has rows for");
            return {};
        }
        const bool ingested = work.method == OverwriteMethod::Ingested;
        if (const Column* field = findColumn(shape.staged, time.sql); ingested && field)
            shape.staged.erase(shape.staged.begin() + (field - shape.staged.data()));
        for (const Column& column : shape.staged)
            shape.inserted.push_back(dialect.quote(column.name));
        builder.add(Purpose::Stage,
                    dialect.createPartitionedTable(aside, stage, shape.staged, task.config().table));
        if (const BatchSet filled = stagedBatches(live->findings); !filled.empty())
            builder.add(Purpose::Stage,
                        dialect.writePartitions(partitionWrite(task, aside, stage, shape.inserted, filled)));
        return {};
    };
}

Part buildFromQuery(const Overwrite& work, const Relation& aside) {
    return plainly([work, aside](StepBuilder& builder) {
        const Task& task = work.task;
        builder.addQuery(Purpose::Stage, work.header,
                         task.dialect().createTable(aside, builder.selects.front(), task.config().table),
                         Reading::RowsWritten);
        builder.resume();
        if (task.config().table.partitioning->copyPartitions)
            refuseNullPartitions(task, builder, aside);
    });
}

/// Tells history which partitions a first build filled, where counting them costs nothing.
Part countFirstBuild(const Overwrite& work, const Relation& aside) {
    return [work, aside](StepBuilder& builder, const Live* live) -> Result<> {
        TRY_ASSIGN(const Shape shape, settleShape(work.task, builder, live, aside, aside, work.shape));
        TRY_ASSIGN(const TimeColumn time, stagedTime(work.task, shape));
        builder.add(Purpose::Check, BatchChecks(work.task).countByBatch({aside, time}), Reading::StagedRows);
        return {};
    };
}

} // namespace

Result<Step> overwriteStep(const SharedOverwrite& work, const OverwriteRound& round) {
    const Task& task = work->task;
    const BatchSet batches = round.batches.value_or(BatchSet());
    StepBuilder builder(task, task.node().relation);
    builder.step.batches = batches;
    builder.step.guard = {.scope = round.batches ? Guard::Scope::Batches : Guard::Scope::Unbounded,
                          .allowDelete = task.allowDelete(),
                          .strayHint = overwriteStrayHint(round)};
    builder.step.without = [work, round](const BatchSet& held) {
        OverwriteRound rest = round;
        rest.held.add(held);
        if (rest.batches)
            rest.batches->remove(held);
        return overwriteStep(work, rest);
    };
    switchZone(task, builder);
    const bool shared = !task.dialect().capabilities().sessionStages && !batches.empty();
    const Relation stage =
        stageFor(task, shared ? "stage_" + partitionId(task.config().batching->timeline, batches.span().first)
                              : "stage");
    builder.add(Purpose::Cleanup, task.dialect().dropStage(stage));

    Parts parts;
    addOverwriteOpening(parts, *work, round);
    parts.push_back(stageUnheldRows(work, round.held, stage));
    parts.push_back(checkAndReplace(work, round, stage));
    addCommit(parts, task, round.closes ? task.config().postHooks : std::vector<Hook>(), round.request);
    return assemble(std::move(builder), std::move(parts));
}

Result<Step> overwriteBuildStep(const Overwrite& work, const OverwriteRound& round, const Session& session) {
    const Task& task = work.task;
    const Dialect& dialect = task.dialect();
    const Relation aside = asideRelation(task);
    TRY_ASSIGN(const auto liveKind,
               task.catalog().kind(*session.connection, task.node().relation, session.stop));
    StepBuilder builder(task, task.node().relation);
    builder.step.batches = round.batches.value_or(BatchSet());
    builder.step.findsBatches = true;
    builder.step.essential = true;
    switchZone(task, builder);
    TRY_ASSIGN(const Statements preparation, prepareSchema(task, session));
    builder.add(Purpose::Prepare, preparation);
    if (!dialect.capabilities().transactionalDdl)
        builder.add(Purpose::Cleanup, dialect.drop(aside, RelationKind::Table));
    builder.begin();

    Parts parts;
    addOverwriteOpening(parts, work, round);
    if (work.method == OverwriteMethod::NativeTables || work.method == OverwriteMethod::Ingested) {
        const Relation stage = stageFor(task, "stage");
        builder.add(Purpose::Cleanup, dialect.dropStage(stage));
        parts.push_back(stageUnheldRows(std::make_shared<const Overwrite>(work), {}, stage));
        parts.push_back(buildFromStage(work, aside, stage));
    } else {
        parts.push_back(buildFromQuery(work, aside));
        if (!liveKind && !dialect.capabilities().scansCostMoney)
            parts.push_back(countFirstBuild(work, aside));
    }
    TRY_ASSIGN(
        parts.emplace_back(),
        guardedSwap({.task = task, .table = aside, .shape = work.shape, .inputs = work.inputs}, session));
    parts.push_back(plainly([task](StepBuilder& each) {
        each.addDdl(Purpose::Prepare,
                    createIndexes(task.dialect(), task.node().relation, task.config().table.indexes));
    }));
    addCommit(parts, task, round.closes ? task.config().postHooks : std::vector<Hook>(), round.request);
    return assemble(std::move(builder), std::move(parts));
}

} // namespace daybook
