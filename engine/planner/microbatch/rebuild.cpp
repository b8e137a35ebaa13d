#include "planner/microbatch/rebuild.h"

#include "base/text.h"
#include "planner/steps/batch_checks.h"
#include "planner/steps/model_time.h"
#include "planner/steps/parts.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// Nullopt unless the relation is a table with the model's time column.
Result<std::optional<Dated>> datedTable(const Task& task, const Session& session, const Relation& relation) {
    const std::string& time = task.config().batching->eventTime;
    TRY_ASSIGN(const auto kind, task.catalog().kind(*session.connection, relation, session.stop));
    if (!isTable(kind))
        return std::nullopt;
    TRY_ASSIGN(const auto columns, task.dialect().columns(*session.connection, relation, session.stop));
    const Column* column = findColumn(columns, time);
    if (const auto ingested = ingestionTime(task); ingested && !column)
        return Dated{relation, *ingested};
    if (column ? column->timeKind == TimeKind::NotTime : time.find('(') == std::string::npos)
        return std::nullopt;
    return Dated{relation, findTime(columns, time)};
}

Result<Tallies> rowsByBatch(const Task& task, const Session& session, const Relation& relation) {
    TRY_ASSIGN(const auto table, datedTable(task, session, relation));
    if (!table)
        return {};
    TRY_ASSIGN(Counts counts, countBatches(task.dialect(), *session.connection,
                                           {task.dialect().render(relation), table->time},
                                           task.config().batching->timeline, std::nullopt, session.stop));
    return std::move(counts.batches);
}

Result<std::vector<Column>> columnsToHash(const Task& task, const Session& session, NodeIndex input,
                                          const std::string& from) {
    const Node& node = task.manifest().node(input);
    if (node.isEphemeral())
        return task.dialect().describe(*session.connection, "select * from " + from, session.stop);
    return task.catalog().columns(*session.connection, node.relation, session.stop);
}

Result<std::string> wholeInputsDigest(const BatchWork& work, const Session& session) {
    std::string text;
    for (const NodeIndex input : work.model.whole) {
        TRY_ASSIGN(const std::string from, fromClause(work.task.manifest(), input, work.task.context->now));
        TRY_ASSIGN(const auto columns, columnsToHash(work.task, session, input, from));
        TRY_ASSIGN(const QueryResult result, query(*session.connection,
                                                   fmt::format("select count(*), {} from {}",
                                                               work.task.dialect().checksum(columns), from),
                                                   session.stop));
        for (const auto& value : result.rows.at(0))
            text += value.value_or("") + "/";
    }
    return text;
}

Part checkAndSwap(const BatchWork& work, const std::optional<Dated>& live,
                  std::optional<RelationKind> liveKind) {
    return [work, live, liveKind](StepBuilder& builder, const Live* reached) -> Result<> {
        const Task& task = work.task;
        const BatchChecks checks(task);
        Shape shape = work.shape.value_or(Shape());
        if (reached) {
            TRY_ASSIGN(shape.staged, task.dialect().columns(*reached->session.connection, work.table,
                                                            reached->session.stop));
        } else if (!work.shape) {
            builder.defer();
        }
        if (const auto time = ingestionTime(task) ? *ingestionTime(task) : stagedTime(task, shape);
            live && time) {
            builder.step.guard = {.scope = Guard::Scope::WholeTable, .allowDelete = task.allowDelete()};

            const BatchSet ever(task.config().batching->timeline.covering(allTime));
            const std::string filter = task.needsPartitionFilter() ? checks.inBatches(*time, ever) : "";
            builder.add(Purpose::Check, checks.countByBatch({work.table, *time}, filter),
                        Reading::StagedRows);
            builder.add(Purpose::Check, checks.countByBatch(*live, checks.inBatches(live->time, ever)),
                        Reading::TableRows);
            std::vector<CountedInput> inputs = work.inputs;
            if (work.model.uniform &&
                work.model.filtered.empty()) // only the output shows how far back they reach
                inputs.push_back({.counted = {task.dialect().render(work.table), *time}});
            checks.addEarliestInputs(builder, inputs,
                                     task.node().isMicrobatch() ? task.batches->span() : ever.span());
        } else if (isTable(liveKind) && !task.allowDelete()) {
            builder.step.guard = {.scope = Guard::Scope::WholeTable};
            builder.add(Purpose::Check,
                        fmt::format("select (select count(*) from {}) - (select count(*) from {})",
                                    task.dialect().render(task.node().relation),
                                    task.dialect().render(work.table)),
                        Reading::LostRows);
        }
        builder.addDdl(Purpose::Write,
                       task.dialect().swapTable(task.node().relation, liveKind, work.table,
                                                viewsRebuiltLater(task), task.config().table));
        return {};
    };
}

} // namespace

Result<> holdIfShrinking(const Task& task, const Session& session, Job& job) {
    if (task.allowDelete() || task.dialect().capabilities().scansCostMoney)
        return {};
    TRY_ASSIGN(const Tallies present, rowsByBatch(task, session, task.node().relation));
    std::int64_t total = 0;
    std::int64_t leftOut = 0;
    for (const auto& [batch, tally] : present) {
        total += tally.rows;
        if (!task.batches->contains(batch)) {
            job.held.add(batch);
            leftOut += tally.rows;
        }
    }
    job.rowsToReplace = total;
    if (job.held.empty())
        return {};
    job.heldReason = fmt::format("a full refresh of {} would drop the {} that the table holds in {}",
                                 batchListText(*task.batches, *job.timeline), counted(leftOut, "row"),
                                 counted(job.held.size(), "other batch", "other batches"));
    job.notes.push_back({"Held: " + job.heldReason + ". Nothing is built without --allow-delete.", true});
    return {};
}

Result<std::map<Batch, std::string>> contentDigests(const BatchWork& work, const Session& session) {
    const Task& task = work.task;
    std::vector<CountedInput> inputs = work.inputs;
    for (CountedInput& input : inputs) {
        TRY_ASSIGN(input.counted.checksum, columnsToHash(task, session, input.node, input.counted.from));
    }
    TRY_ASSIGN(const auto counts, countInputs(task.dialect(), *session.connection, inputs,
                                              task.config().batching->timeline, *task.batches, session.stop));
    TRY_ASSIGN(const std::string whole, wholeInputsDigest(work, session));
    Tallies tallies = combine(counts);
    std::map<Batch, std::string> digests;
    for (const Batch batch : task.batches->batches())
        digests[batch] = digest(whole + tallies[batch].signature);
    return digests;
}

Result<BatchSet> keptBatches(const BatchWork& work, const Session& session,
                             const std::map<Batch, std::string>& digests) {
    const Task& task = work.task;
    BatchSet kept;
    // With no input to compare, or with rows that any batch may have overwritten, nothing is known to be
    // right.
    if (work.keys == KeyRule::Merge || task.manifest().parents[task.index].empty())
        return kept;
    TRY_ASSIGN(Tallies present, rowsByBatch(task, session, work.table));
    const bool independent = work.keys == KeyRule::None && !work.model.readsThis;
    for (const auto& [batch, now] : digests) {
        const auto done = task.resume->done.find(batch);
        if (done != task.resume->done.end() && done->second.contentDigest == now &&
            done->second.rows == present[batch].rows)
            kept.add(batch);
        else if (!independent)
            break;
    }
    return kept;
}

Statements clearUnkept(const BatchWork& work, const BatchSet& kept) {
    const Task& task = work.task;
    if (kept.empty())
        return {task.dialect().drop(work.table, RelationKind::Table)};
    const TimeColumn time =
        stagedTime(task, {.staged = work.known->knownColumns(work.table)}).value_or(TimeColumn());
    return {fmt::format("delete from {}\nwhere {}", task.dialect().render(work.table),
                        BatchChecks(task).outsideBatches(time, kept))};
}

Result<Part> guardedSwap(const BatchWork& work, const Session& session) {
    const Relation& relation = work.task.node().relation;
    TRY_ASSIGN(const auto liveKind, work.task.catalog().kind(*session.connection, relation, session.stop));
    TRY_ASSIGN(const auto live, datedTable(work.task, session, relation));
    return checkAndSwap(work, live, liveKind);
}

Result<Step> swapStep(const BatchWork& work, const Session& session) {
    const Task& task = work.task;
    const Relation& relation = task.node().relation;
    TRY_ASSIGN(Part swap, guardedSwap(work, session));

    StepBuilder builder(task, relation);
    builder.step.order = Step::Order::Alone;
    builder.step.needs = Step::Needs::AllSuccess;
    builder.step.repeatable = false;
    switchZone(task, builder);
    builder.begin();
    Parts parts{std::move(swap)};
    addGrants(parts, task, RelationKind::Table);
    CompileRequest request = work.request({task.batches->span().last, task.batches->span().last});
    request.self.reset();
    addCommit(parts, task, task.config().postHooks, request);
    return assemble(std::move(builder), std::move(parts));
}

} // namespace daybook
