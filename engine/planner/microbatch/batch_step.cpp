#include "planner/microbatch/batch_step.h"

#include "base/containers.h"
#include "base/text.h"
#include "planner/steps/key_checks.h"
#include "planner/steps/model_time.h"
#include "planner/steps/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

using Work = std::shared_ptr<const BatchWork>;

/// Fewer queries than this do not repay copying and indexing an input.
constexpr std::size_t queriesWorthACopy = 6;

bool clips(const BatchWork& work) {
    return work.model.filtered.empty() && work.keys != KeyRule::Merge;
}

std::vector<BatchRange> queryRanges(const BatchWork& work, const BatchSet& batches) {
    if (work.merges)
        return batches.ranges();
    std::vector<BatchRange> ranges;
    for (const Batch batch : batches.batches())
        ranges.push_back({batch, batch});
    return ranges;
}

std::string strayHint(const BatchWork& work) {
    std::string hint =
        "A batch may only give rows of its own window. If the model's days are those of another "
        "zone than its batches', set daybook_time_zone in its meta.";
    if (!work.task.config().uniqueKey.empty())
        hint += " To merge by unique_key as dbt does, wherever rows fall, set daybook_replace_by: key.";
    return hint;
}

/// Gives the copies' names, by input.
std::map<NodeIndex, std::string> copyInputs(const BatchWork& work, StepBuilder& builder) {
    const Dialect& dialect = work.task.dialect();
    std::map<NodeIndex, std::string> copies;
    for (const CountedInput& input : work.inputs) {
        if (std::ranges::count(work.unindexed, input.node) == 0)
            continue;
        const Relation copy = stageFor(work.task, fmt::format("input_{}", copies.size() + 1));
        const std::string select =
            fmt::format("select * from {} where {}", input.counted.from,
                        BatchChecks(work.task).inBatches(input.counted.time, builder.step.batches));
        builder.add(Purpose::Stage, dialect.createStage(copy, select, {}));
        builder.add(Purpose::Stage, dialect.createIndex(copy, {.columns = {input.counted.time.sql}}));
        builder.add(Purpose::Cleanup, dialect.dropStage(copy));
        copies[input.node] = dialect.render(copy);
    }
    return copies;
}

TimeColumn outputTime(const BatchWork& work) {
    return stagedTime(work.task, work.shape.value_or(Shape())).value_or(TimeColumn());
}

std::string clipped(const BatchWork& work, const std::string& select, BatchRange range) {
    const Timeline& timeline = work.task.config().batching->timeline;
    const TimeColumn time = outputTime(work);
    return fmt::format("select * from (\n{}\n) daybook_model\nwhere ({}) or {} is null", select,
                       BatchChecks(work.task).inBatches(time, BatchSet(range)),
                       work.task.dialect().batchKey(time, timeline));
}

/// The rendered queries as one statement, so that the types suit every batch's values.
std::string wholeQuery(const Work& work, StepBuilder& builder) {
    const std::vector<BatchRange> ranges = queryRanges(*work, builder.step.batches);
    std::vector<std::string> selects = std::exchange(builder.selects, {});
    if (clips(*work) &&
        work->model.uniform) { // the uncut output is all that shows how far back the inputs reach
        const Counted output{"(\n" + selects.front() + "\n) daybook_model", outputTime(*work)};
        BatchChecks(work->task)
            .addEarliestInputs(builder, {{.counted = output}}, builder.step.batches.span());
    }
    for (std::size_t i = 0; clips(*work) && i < selects.size(); ++i)
        selects[i] = clipped(*work, selects[i], ranges[i]);
    return selects.size() == 1 ? selects.front()
                               : joinMapped(selects, "\nunion all\n", [](const std::string& one) {
                                     return "select * from (\n" + one + "\n) daybook_batch";
                                 });
}

Part stageRows(const Work& work, const Relation& stage) {
    return plainly([=](StepBuilder& builder) {
        builder.addQuery(
            Purpose::Stage, work->header,
            work->task.dialect().createStage(stage, wholeQuery(work, builder), work->task.config().table),
            work->keys == KeyRule::Merge ? Reading::RowsWritten : Reading::None);
    });
}

/// The dialect gives a new table its configured indexes. This adds one on its time, unless they have it.
Statements indexNewTable(const BatchWork& work, const Shape& shape) {
    const Dialect& dialect = work.task.dialect();
    const Config& config = work.task.config();
    const std::string& time = config.batching->eventTime;
    const auto index = dialect.rangeIndex(time);
    const bool configured = std::ranges::any_of(
        config.table.indexes, [&](const Index& own) { return own.columns.front() == time; });
    if (!index || configured || !config.batching->addsIndex || !findColumn(shape.staged, time))
        return {};
    return dialect.createIndex(work.table, *index);
}

Statements createIfAbsent(const BatchWork& work, const Relation& stage, const Shape& shape) {
    Statements statements =
        work.task.dialect().createTableLike(work.table, stage, shape.staged, work.task.config().table);
    append(statements, indexNewTable(work, shape));
    return statements;
}

void openTable(const BatchWork& work, StepBuilder& builder, const Relation& stage, const Shape& shape) {
    builder.begin();
    if (work.creates)
        builder.addDdl(Purpose::Prepare, createIfAbsent(work, stage, shape));
}

Result<> mergeByKey(const BatchWork& work, StepBuilder& builder, const Relation& stage, const Shape& shape) {
    TRY_ASSIGN(const Merge merge, mergeOf(work.task, work.table, stage, shape));
    openTable(work, builder, stage, shape);
    builder.addAlterations(shape.alterations);
    builder.add(Purpose::Write, work.task.dialect().merge(merge));
    return {};
}

void checkStagedRows(const BatchWork& work, StepBuilder& builder, const KeyChecks& keys, const Dated& stage) {
    if (work.keys == KeyRule::Replace)
        keys.addStagedRows(builder);
    else
        BatchChecks(work.task).addStagedRows(builder, stage);
}

Result<> replaceWindows(const BatchWork& work, StepBuilder& builder, const Relation& stage,
                        const Shape& shape, bool tableCounted) {
    const Task& task = work.task;
    const BatchChecks checks(task);
    const BatchSet batches = builder.step.batches;
    const bool keyed = work.keys == KeyRule::Replace;
    TRY_ASSIGN(const TimeColumn time, stagedTime(task, shape));
    const Dated table{work.table, tableTime(shape, time)};
    const KeyChecks keys(task, shape, table, {stage, time});

    checkStagedRows(work, builder, keys, {stage, time});
    checks.addRounding(builder, {stage, time}, shape);
    openTable(work, builder, stage, shape);
    if (keyed)
        keys.addMovedKeys(builder, !tableCounted);
    else if (!tableCounted)
        checks.addTableRows(builder, table);
    checks.addEarliestInputs(builder, work.inputs, batches.span());
    if (keyed && !work.model.proof.timeTraced && task.config().batching->replaceBy != ReplaceBy::Window)
        keys.addLostKeys(builder);
    builder.addAlterations(shape.alterations);
    builder.add(Purpose::Write,
                task.dialect().replaceRows(work.table, stage, shape.inserted, [&](std::string_view prefix) {
                    return checks.inBatches({std::string(prefix) + table.time.sql, table.time.kind}, batches);
                }));
    return {};
}

Part writeRows(const Work& work, const Relation& stage, bool tableCounted) {
    return [=](StepBuilder& builder, const Live* live) -> Result<> {
        TRY_ASSIGN(const Shape shape,
                   settleShape(work->task, builder, live, work->table, stage, work->shape));
        if (work->keys != KeyRule::None)
            TRY(checkedKeys(work->task, shape));
        return work->keys == KeyRule::Merge ? mergeByKey(*work, builder, stage, shape)
                                            : replaceWindows(*work, builder, stage, shape, tableCounted);
    };
}

Part makeTableOfRows(const Work& work) {
    return [=](StepBuilder& builder, const Live*) -> Result<> {
        const Task& task = work->task;
        const Shape& shape = *work->shape;
        if (work->keys != KeyRule::None)
            TRY(checkedKeys(task, shape));
        TRY_ASSIGN(const TimeColumn time, stagedTime(task, shape));
        const Dated table{work->table, time};
        builder.addQuery(
            Purpose::Stage, work->header,
            task.dialect().createTable(work->table, wholeQuery(work, builder), task.config().table));
        checkStagedRows(*work, builder, KeyChecks(task, shape, table, table), table);
        builder.add(Purpose::Prepare, indexNewTable(*work, shape));
        return {};
    };
}

/// One for each of the step's queries. Copies the inputs that they should read in place of the real ones.
std::vector<CompileRequest> queryRequests(const BatchWork& work, StepBuilder& builder) {
    const std::vector<BatchRange> ranges = queryRanges(work, builder.step.batches);
    const auto copies =
        ranges.size() >= queriesWorthACopy ? copyInputs(work, builder) : std::map<NodeIndex, std::string>();
    std::vector<CompileRequest> requests;
    for (const BatchRange& range : ranges)
        requests.emplace_back(work.request(range)).standIns = copies;
    return requests;
}

/// A pre-hook may delete from the table, so what the table holds is counted before it.
Part countBeforeHooks(const Work& work) {
    return plainly([=](StepBuilder& builder) {
        const std::string& time = work->task.config().batching->eventTime;
        BatchChecks(work->task)
            .addTableRows(builder, {work->table, findTime(work->known->knownColumns(work->table), time)});
    });
}

StepBuilder startStep(const Work& work, const BatchSet& batches) {
    StepBuilder builder(work->task, work->table);
    Step& step = builder.step;
    const auto has = [&](std::optional<Batch> batch) { return batch && batches.contains(*batch); };
    step.batches = batches;
    step.order = work->sequential || has(work->opening) || has(work->closing) ? Step::Order::Alone
                 : work->keys != KeyRule::None || work->founds                ? Step::Order::CommitInTurn
                                                                              : Step::Order::Free;
    // Where batches build on each other, a rebuild can only be resumed if what is done has no gap.
    if (work->rebuilds && work->model.readsThis)
        step.needs = Step::Needs::AllSuccess;
    if (work->keys != KeyRule::Merge)
        step.guard = {.allowDelete = work->task.allowDelete() || work->rebuilds,
                      .keyed = work->keys == KeyRule::Replace,
                      .clipped = clips(*work),
                      .strayHint = strayHint(*work)};
    if (work->keys == KeyRule::Replace && !step.guard->allowDelete && batches.size() == 1) {
        step.guard->later = work->landed.value_or(*work->task.batches)
                                .within({batches.span().last + 1, work->task.batches->span().last});
        step.guard->laterHaveLanded = work->landed.has_value();
    }
    step.narrow = [work](const BatchSet& part) { return batchStep(work, part); };
    switchZone(work->task, builder);
    return builder;
}

} // namespace

CompileRequest BatchWork::request(BatchRange range) const {
    CompileRequest request = task.request();
    request.window = task.config().batching->timeline.window(range);
    request.catalog = known.get();
    request.incremental = initial != range.first;
    if (rebuilds)
        request.self = table;
    return request;
}

Result<Step> batchStep(const Work& work, const BatchSet& batches) {
    const Task& task = work->task;
    const Config& config = task.config();
    StepBuilder builder = startStep(work, batches);
    const Relation stage =
        stageFor(task, task.dialect().capabilities().sessionStages
                           ? "stage"
                           : fmt::format("stage_{}", static_cast<std::uint32_t>(batches.span().first)));
    builder.add(Purpose::Cleanup, task.dialect().dropStage(stage));

    const std::vector<CompileRequest> requests = queryRequests(*work, builder);

    const std::vector<Hook> none;
    const auto& preHooks = work->opening == batches.span().first ? config.preHooks : none;
    const auto& postHooks = work->closing == batches.span().first ? config.postHooks : none;
    const bool hooksInTransaction = std::ranges::any_of(preHooks, &Hook::transaction);
    const bool countsFirst = hooksInTransaction && !work->creates && work->keys != KeyRule::Merge;
    Parts parts;
    addHooks(parts, task, preHooks, false, requests.front());
    if (hooksInTransaction || work->model.readsThis)
        parts.push_back(plainly(&StepBuilder::beginBeforeStaging));
    parts.push_back(renderModel(task, requests));
    if (countsFirst)
        parts.push_back(countBeforeHooks(work));
    addHooks(parts, task, preHooks, true, requests.front());
    parts.push_back(stageRows(work, stage));
    parts.push_back(writeRows(work, stage, countsFirst));
    addCommit(parts, task, postHooks, requests.front());
    return assemble(std::move(builder), std::move(parts));
}

Result<Step> foundingStep(const Work& work, const BatchSet& batches) {
    StepBuilder builder = startStep(work, batches);
    Parts parts{renderModel(work->task, queryRequests(*work, builder)), makeTableOfRows(work),
                plainly(&StepBuilder::commit)};
    builder.begin();
    return assemble(std::move(builder), std::move(parts));
}

} // namespace daybook
