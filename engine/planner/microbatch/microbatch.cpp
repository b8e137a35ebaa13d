#include "base/containers.h"
#include "base/text.h"
#include "planner/materializations.h"
#include "planner/microbatch/grouping.h"
#include "planner/microbatch/indexing.h"
#include "planner/microbatch/rebuild.h"
#include "planner/steps/batch_checks.h"
#include "planner/steps/job_counts.h"
#include "planner/steps/model_time.h"
#include "planner/steps/parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

constexpr std::int64_t maxMergedBatches = 2000;
/// Where the inputs' size is not known.
constexpr std::int64_t maxMergedBlindly = 31;
constexpr std::int64_t maxQueriesInStep = 50;
/// A run of fewer unmerged batches gives each a step, so that each lands as soon as it can.
constexpr std::int64_t batchesWorthGrouping = 16;

/// Plans one microbatch job, in the order of its methods.
class MicrobatchPlanner {
public:
    MicrobatchPlanner(const Task& task, const Session& session, Job& job)
        : m_task(task), m_session(session), m_connection(*session.connection), m_job(job),
          m_batching(*task.config().batching), m_todo(*task.batches) {}

    Result<> plan() {
        TRY(chooseTable());
        if (m_work.rebuilds)
            TRY(holdIfShrinking(m_task, m_session, m_job));
        if (!m_job.held.empty()) {
            m_job.batches = {};
            return {};
        }
        TRY(readModel());
        countRows();
        if (m_work.rebuilds)
            TRY(prepareRebuild());
        if (!m_todo.empty()) {
            TRY(forecast());
            chooseEnds();
        }
        TRY(addSteps());
        addNotes();
        return {};
    }

private:
    Result<> chooseTable() {
        const Relation& live = m_task.node().relation;
        TRY_ASSIGN(const auto kind, m_task.catalog().kind(m_connection, live, m_session.stop));
        m_work.task = m_task;
        m_work.known = std::make_shared<Catalog>(m_task.manifest().dialect);
        m_work.rebuilds = kind && (m_task.fullRefresh || !isTable(kind));
        m_work.creates = !kind || m_work.rebuilds;
        m_work.table = m_work.rebuilds ? asideRelation(m_task) : live;
        m_job.fromScratch = m_work.creates;
        if (m_task.resume && m_work.rebuilds && m_task.resume->sqlDigest == m_job.sqlDigest)
            m_work.table.identifier = m_task.resume->table;
        else if (m_task.resume)
            m_work.task.deadTables.push_back(std::exchange(m_work.task.resume, {})->table);
        TRY_ASSIGN(m_preparation, prepareSchema(m_work.task, m_session));
        return {};
    }

    Result<> readModel() {
        TRY_ASSIGN(m_work.inputs, countedInputs(m_task.manifest(), m_task.index, *m_work.known, m_connection,
                                                m_task.context->now, m_session.stop));
        TRY_ASSIGN(m_work.model, analyseModel(m_task.manifest(), m_task.index, *m_work.known, m_session));
        TRY_ASSIGN(m_work.header, renderHeader(m_task, m_session));
        const ModelSql& model = m_work.model;
        if (m_batching.replaceBy == ReplaceBy::Key && m_task.config().uniqueKey.empty())
            return m_task.refuse("daybook_replace_by is 'key', but the model has no unique_key",
                                 "Set unique_key.");
        m_work.keys = keyRuleOf(m_task.dialect(), m_task.node(), model.readsThis);
        m_work.sequential = model.readsThis || m_batching.concurrent == false;
        m_work.merges = m_work.keys != KeyRule::Merge &&
                        (m_batching.mergeLimit ? *m_batching.mergeLimit > 1 : model.proof.mergeable);
        return {};
    }

    void countRows() {
        if (m_task.dialect().capabilities().scansCostMoney)
            return;
        m_job.inputs = tallyInputs(m_task, m_session, m_work.inputs, m_todo);
        if (m_work.creates)
            m_job.rowsToReplace = m_job.rowsToReplace.value_or(0);
        else if (m_session.access == Access::Read)
            m_job.rowsToReplace = rowsInBatches(m_task, m_session, m_todo);
    }

    Result<> prepareRebuild() {
        m_job.rebuildTable = m_work.table.identifier;
        if (!m_task.dialect().capabilities().scansCostMoney)
            m_job.contentDigests = contentDigests(m_work, m_session).value_or(std::map<Batch, std::string>());
        if (!m_work.task.resume)
            return {};
        TRY(m_work.known->columns(m_connection, m_work.table, m_session.stop));
        TRY_ASSIGN(m_kept, keptBatches(m_work, m_session, m_job.contentDigests));
        m_todo.remove(m_kept);
        m_job.batches = m_todo;
        append(m_preparation, clearUnkept(m_work, m_kept));
        return {};
    }

    Result<> forecast() {
        const BatchRange first{m_todo.span().first, m_todo.span().first};
        CompileRequest request = m_work.request(first);
        TRY_ASSIGN(const Compiled later, compileNode(m_task.manifest(), m_task.index, request));
        m_job.origin = {m_task.node().file, later.sql, later.sourceLines};
        if (m_work.creates && m_kept.empty()) {
            request.incremental = false;
            TRY_ASSIGN(const Compiled initial, compileNode(m_task.manifest(), m_task.index, request));
            if (initial.sql != later.sql || m_work.model.asksWarehouse || !m_task.config().preHooks.empty())
                m_work.initial = first.first;
        }
        std::vector<Column> existing;
        if (!m_work.creates || !m_kept.empty()) {
            TRY_ASSIGN(existing, m_work.known->columns(m_connection, m_work.table, m_session.stop));
        }
        const bool mayVary =
            m_work.initial || m_work.model.asksWarehouse || (later.readsBatch && m_todo.size() > 1);
        if (!mayVary) {
            TRY_ASSIGN(m_work.shape,
                       foreseeShape(m_task, m_session, m_work.table, later.sql, std::move(existing), m_job));
        }
        if (m_work.shape && m_work.keys != KeyRule::Merge)
            TRY(stagedTime(m_task, *m_work.shape));
        return {};
    }

    bool runsNewestFirst() const {
        return m_task.context->newestFirst && !m_work.sequential && m_work.keys == KeyRule::None &&
               !m_work.initial;
    }

    /// Hooks, and changes to the table's columns, go with a batch that the others wait for.
    void chooseEnds() {
        auto [first, last] = m_todo.span();
        if (runsNewestFirst())
            std::swap(first, last);
        const Config& config = m_task.config();
        if (!config.preHooks.empty() || !m_work.shape || !m_work.shape->alterations.empty())
            m_work.opening = first;
        if (!config.postHooks.empty() && !m_work.rebuilds)
            m_work.closing = last;
        m_work.founds = m_work.creates && m_kept.empty() && !m_work.opening && m_work.model.uniform &&
                        (m_work.merges || groupsQueries()) &&
                        m_task.dialect().capabilities().transactionalDdl;
    }

    /// Batches that cannot share a query may still share a step, if each one's rows provably stay in it.
    bool groupsQueries() const {
        return !m_work.merges && !m_batching.mergeLimit && m_work.model.uniform &&
               m_work.model.proof.timeTraced && m_work.keys != KeyRule::Merge && m_job.inputs &&
               m_todo.size() >= batchesWorthGrouping;
    }

    void findUnindexedInputs() {
        const BatchSet one({m_todo.span().first, m_todo.span().first});
        for (const CountedInput& input : m_work.inputs) {
            const std::string select = fmt::format("select * from {} where {}", input.counted.from,
                                                   BatchChecks(m_task).inBatches(input.counted.time, one));
            if (input.exists &&
                m_task.dialect().readsWhole(m_connection, select, m_session.stop).value_or(false))
                m_work.unindexed.push_back(input.node);
        }
    }

    std::vector<BatchSet> groups() {
        GroupLimits limits{.threads = m_work.sequential ? 1 : m_task.context->threads,
                           .staggered = !m_work.model.proof.aggregates};
        if (m_work.merges) {
            // One step being staged keeps up with one being written, and each further step scans the table
            // again.
            limits.threads = limits.staggered ? std::min(limits.threads, 2) : limits.threads;
            limits.staggered = limits.staggered && !m_work.founds;
            limits.batches = m_batching.mergeLimit.value_or(
                m_job.inputs || m_work.inputs.empty() ? maxMergedBatches : maxMergedBlindly);
        } else if (groupsQueries()) {
            limits.batches =
                std::min(maxQueriesInStep, (m_todo.size() + limits.threads - 1) / limits.threads);
            findUnindexedInputs();
        }
        BatchSet middle = m_todo;
        for (const auto end : {m_work.opening, m_work.closing})
            if (end)
                middle.remove(*end);
        std::vector<BatchSet> all = groupBatches(middle, m_job.inputs.value_or(Tallies()), limits);
        if (runsNewestFirst())
            std::ranges::reverse(all);
        if (m_work.opening)
            all.emplace(all.begin(), BatchRange{*m_work.opening, *m_work.opening});
        if (m_work.closing && m_work.closing != m_work.opening)
            all.emplace_back(BatchRange{*m_work.closing, *m_work.closing});
        return all;
    }

    Result<> addSteps() {
        if (!m_preparation.empty()) {
            StepBuilder builder(m_task, m_work.table);
            builder.step.order = Step::Order::Alone;
            builder.step.essential = true;
            switchZone(m_task, builder);
            builder.add(Purpose::Prepare, m_preparation);
            TRY_ASSIGN(m_job.steps.emplace_back(), assemble(std::move(builder), {}));
        }
        const std::vector<BatchSet> all = groups();
        const auto work = std::make_shared<const BatchWork>(m_work);
        for (const BatchSet& group : all) {
            if (m_session.stop.stop_requested())
                return fail("stopped");
            const bool founds = m_work.founds && &group == &all.front() && group.size() > 1;
            TRY_ASSIGN(m_job.steps.emplace_back(),
                       founds ? foundingStep(work, group) : batchStep(work, group));
        }
        TRY(addIndexSteps(m_work, m_session, m_job));
        m_job.redo = [work](Batch batch, const BatchSet& landed) {
            BatchWork again = *work;
            again.initial = again.opening = again.closing = std::nullopt;
            again.landed = landed;
            return batchStep(std::make_shared<const BatchWork>(std::move(again)), BatchSet({batch, batch}));
        };
        m_groups = static_cast<std::int64_t>(all.size());
        m_job.maxWriters = m_task.dialect().capabilities().maxWriters;
        if (m_work.rebuilds) {
            TRY_ASSIGN(m_job.steps.emplace_back(), swapStep(m_work, m_session));
            return {};
        }
        return addGrantsStep(m_task, m_job);
    }

    std::string mergeNote() const {
        const std::string batches = counted(m_todo.size(), "batch", "batches");
        if (m_work.merges)
            return fmt::format("{} are merged into {}, {}.", batches, counted(m_groups, "step"),
                               m_work.model.proof.mergeable ? "as the SQL proves that the rows are the same"
                                                            : "on the word of daybook_merge_batches");
        const std::string why = m_batching.mergeLimit           ? "daybook_merge_batches says so"
                                : m_work.keys == KeyRule::Merge ? "rows are merged by key"
                                                                : m_work.model.proof.obstacle;
        return fmt::format("Batches are not merged: {}. Each has its own query, in {}.", why,
                           counted(m_groups, "step"));
    }

    void addNotes() {
        const auto note = [&](bool applies, std::string text, bool warning = false) {
            if (applies)
                m_job.notes.push_back({std::move(text), warning});
        };
        note(m_todo.size() > 1, mergeNote());
        note(m_work.rebuilds,
             fmt::format("The table is built aside as {}, and swapped in only when it is whole.",
                         m_work.table.identifier));
        note(!m_kept.empty(),
             fmt::format("The rebuild is resumed, and keeps {} whose inputs have not changed.",
                         counted(m_kept.size(), "batch", "batches")));
        note(
            m_work.model.filtered.empty() && m_work.keys != KeyRule::Merge,
            "No input has an event_time, so each batch reads everything. Unlike dbt, Daybook cuts the output to the window.",
            true);
        note(
            m_work.keys == KeyRule::Replace,
            "Each batch replaces its window and takes its keys from earlier batches. dbt merges by unique_key, and so "
            "keeps rows that have gone from the input.");
        note(m_work.keys == KeyRule::Merge, "Rows are merged by unique_key, as in dbt: nothing is deleted.");
        note(
            m_work.keys == KeyRule::None && m_task.dialect().capabilities().microbatchNeedsKey,
            "Each batch replaces its window. On this warehouse, dbt cannot run the model without a unique_key.");
        note(m_work.creates && m_batching.addsIndex && m_task.dialect().rangeIndex(m_batching.eventTime),
             fmt::format(
                 "Unlike dbt, Daybook indexes the new table on {}, to find a batch without reading the rest.",
                 m_batching.eventTime));
        note(!m_batching.timeline.zone.isUtc(),
             fmt::format(
                 "Batches are cut in {}. dbt knows nothing of daybook_time_zone, and would cut them in UTC.",
                 m_batching.timeline.zone.name()),
             true);
        note(m_task.context->newestFirst && !runsNewestFirst(),
             "Batches go oldest first, as later ones build on earlier ones.");
    }

    const Task& m_task;
    const Session& m_session;
    Connection& m_connection;
    Job& m_job;
    const Batching& m_batching;
    BatchWork m_work;
    BatchSet m_todo;
    BatchSet m_kept;
    Statements m_preparation;
    std::int64_t m_groups = 0;
};

} // namespace

Result<> planMicrobatch(const Task& task, const Session& session, Job& job) {
    return task.batches->empty() ? Result<>() : MicrobatchPlanner(task, session, job).plan();
}

} // namespace daybook
