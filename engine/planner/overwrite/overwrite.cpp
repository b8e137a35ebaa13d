#include "base/text.h"
#include "planner/materializations.h"
#include "planner/microbatch/indexing.h"
#include "planner/overwrite/overwrite_parts.h"
#include "planner/overwrite/overwrite_vars.h"
#include "planner/steps/job_counts.h"
#include "planner/steps/model_time.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace daybook {
namespace {

/// A value of the `partitions` config as an instant. A smaller number is a date that lost its quotes.
std::optional<Instant> listedTime(const std::string& value, const TimeZone& zone) {
    constexpr std::int64_t leastEpoch = 100'000'000;
    if (const auto seconds = parseInteger(value);
        seconds && *seconds >= leastEpoch && *seconds < leastEpoch * 1000)
        return Instant(std::chrono::seconds(*seconds));
    static const QRegularExpression gapBeforeOffset(" (?=(Z|[+-][0-9:]+)$)");
    const auto time = parseTime(QString::fromStdString(value).remove(gapBeforeOffset).toStdString());
    return time ? std::optional(zone.instant(*time)) : std::nullopt;
}

Result<BatchSet> listedBatches(const Task& task, const std::vector<std::string>& values) {
    const Timeline& timeline = task.config().batching->timeline;
    BatchSet named;
    BatchSet started;
    for (const std::string& value : values) {
        const auto time = listedTime(value, timeline.zone);
        if (!time)
            return task.refuse(
                fmt::format("the partitions config gives '{}', which is not a date or a time", value),
                "Each item is SQL, so a date needs its quotes: \"'2024-04-02'\".");
        const Batch batch = timeline.batchAt(*time);
        named.add(batch);
        if (timeline.window(batch).start == *time || task.config().table.partitioning->copyPartitions)
            started.add(batch);
    }
    // Such a model most likely gives only part of the partition, and would wipe out the rest.
    for (const Batch batch : named.batches())
        if (!started.contains(batch))
            return task.refuse(
                fmt::format("the partitions config names a time within the {} {}, but not its start",
                            grainName(timeline.grain), timeline.id(batch)),
                "A partition is replaced whole: list its start, and select all its rows.");
    return named;
}

/// Plans one insert_overwrite job, in the order of its methods.
class OverwritePlanner {
public:
    OverwritePlanner(const Task& task, const Session& session, Job& job)
        : m_task(task), m_session(session), m_job(job), m_batching(task.config().batching),
          m_partitioning(task.config().table.partitioning), m_work{.task = task} {}

    Result<> plan() {
        TRY_ASSIGN(const auto kind,
                   m_task.catalog().kind(*m_session.connection, m_task.node().relation, m_session.stop));
        m_builds = m_task.fullRefresh || !isTable(kind);
        TRY(checkConfig());
        if (m_builds && !m_batching)
            return planTable(m_task, m_session, m_job);
        chooseMethod(kind);
        TRY(chooseRounds());
        TRY(readModel());
        if (m_batching)
            TRY(countRows());
        TRY(addSteps());
        if (m_batching && m_work.shape && !m_builds && m_work.method == OverwriteMethod::Rows)
            TRY(addIndexSteps({.task = m_task, .table = m_task.node().relation, .shape = m_work.shape},
                              m_session, m_job));
        return addGrantsStep(m_task, m_job);
    }

private:
    void note(std::string text, bool warning = false) { m_job.notes.push_back({std::move(text), warning}); }
    bool overwritesTables() const { return m_task.dialect().capabilities().overwritesTables; }

    Result<> checkConfig() const {
        if (!m_partitioning && !overwritesTables())
            return m_task.refuse("insert_overwrite needs partition_by",
                                 "Add partition_by={'field': 'created_at', 'data_type': 'date'}.");
        if (ingestionTime(m_task) && (!m_batching || !m_batching->timeline.zone.isUtc()))
            return m_task.refuse("ingestion-time partitions are hours, days, months or years of UTC",
                                 "Give the field a time type, and remove daybook_time_zone.");
        if (!m_task.batches || m_batching->rangeVars)
            return {};
        CompileRequest request = m_task.request();
        request.incremental = true;
        const auto vars = compileNode(m_task.manifest(), m_task.index, request).value_or(Compiled()).varsRead;
        return m_task.refuse(
            fmt::format("{} does not say which vars take its range, so chosen partitions cannot be filled",
                        m_task.node().name),
            fmt::format("In its meta, set daybook_start_var, and daybook_last_var or daybook_end_var. {}",
                        vars.empty() ? "It reads no vars yet."
                                     : "It reads these vars: " + join(vars, ", ") + "."));
    }

    void chooseMethod(std::optional<RelationKind> kind) {
        const PartitionSwap swap = m_task.dialect().capabilities().partitions;
        if (ingestionTime(m_task))
            m_work.method = OverwriteMethod::Ingested;
        else if (m_partitioning && m_partitioning->byIngestionTime)
            note(fmt::format("This warehouse has no ingestion time, so {} stays a column.",
                             m_partitioning->field));
        if (m_partitioning && overwritesTables())
            note(
                "Only partitions are replaced. dbt on Snowflake ignores partition_by, and replaces the whole table.",
                true);
        if (!m_partitioning || !m_partitioning->copyPartitions)
            return;
        const bool offUtc =
            m_batching && m_partitioning->dataType == "timestamp" && !m_batching->timeline.zone.isUtc();
        if (m_work.method == OverwriteMethod::Ingested)
            noteNoCopy("a stage cannot be partitioned by ingestion time");
        else if (swap == PartitionSwap::CopyJobs && offUtc)
            noteNoCopy("the table's partitions are cut in UTC and the model's are not");
        else if (swap == PartitionSwap::None || (swap == PartitionSwap::NativeTables && !m_batching))
            noteNoCopy("this warehouse cannot swap such partitions");
        else if (swap == PartitionSwap::NativeTables && !m_builds && kind != RelationKind::PartitionedTable)
            noteNoCopy("the table is not partitioned, which --full-refresh would change");
        else
            m_work.method =
                swap == PartitionSwap::CopyJobs ? OverwriteMethod::CopyJobs : OverwriteMethod::NativeTables;
        if (m_work.method == OverwriteMethod::CopyJobs && !m_builds)
            note(
                "Each partition is replaced by a copy job of its own. Should one fail, the others may have landed.");
    }

    void noteNoCopy(std::string_view reason) {
        note(fmt::format(
            "copy_partitions is set, but {}. The same rows are deleted and inserted instead, atomically.",
            reason));
    }

    /// A model with only a start var takes one partition at a time.
    std::vector<BatchRange> chosenRanges() const {
        const RangeVars& vars = *m_batching->rangeVars;
        if (vars.last.empty() && vars.end.empty()) {
            std::vector<BatchRange> singles;
            for (const Batch batch : m_task.batches->batches())
                singles.push_back({batch, batch});
            return singles;
        }
        return m_task.fullRefresh ? std::vector{m_task.batches->span()} : m_task.batches->ranges();
    }

    Result<> chooseRounds() {
        if (!m_task.batches)
            m_rounds.push_back({.request = m_task.request()});
        for (const BatchRange& range : m_task.batches ? chosenRanges() : std::vector<BatchRange>()) {
            m_rounds.push_back({.request = m_task.request(), .batches = BatchSet(range)});
            m_rounds.back().request.vars = rangeVarsFor(*m_batching, range);
        }
        for (OverwriteRound& round : m_rounds) {
            round.opens = &round == &m_rounds.front();
            round.closes = &round == &m_rounds.back();
            round.request.incremental = !(m_builds && round.opens);
            if (round.request.incremental)
                TRY(readList(round));
            m_job.batches.add(round.batches.value_or(BatchSet()));
        }
        return {};
    }

    Result<> readList(OverwriteRound& round) {
        TRY_ASSIGN(const Config config, configUnder(m_task.manifest(), m_task.index, round.request));
        if (!m_partitioning || !config.partitions || config.partitions->empty())
            return {};
        TRY_ASSIGN(m_listed, listedValues(m_task, m_session, *config.partitions));
        if (!m_batching)
            return {};
        TRY_ASSIGN(const BatchSet listed, listedBatches(m_task, m_listed));
        if (round.batches && listed.within(round.batches->span()) != *round.batches)
            return m_task.refuse(fmt::format("for {}, the partitions config gives {}",
                                             batchListText(*round.batches, m_batching->timeline),
                                             batchListText(listed, m_batching->timeline)),
                                 "Make the list from the vars that take the model's range.");
        round.batches = round.batches.value_or(listed);
        round.emptiesListed = true;
        return {};
    }

    Result<> readModel() {
        TRY_ASSIGN(m_work.header, renderHeader(m_task, m_session));
        TRY_ASSIGN(const Compiled forecast,
                   compileNode(m_task.manifest(), m_task.index, m_rounds.front().request));
        m_job.origin = {m_task.node().file, forecast.sql, forecast.sourceLines};
        const std::string select = withMaxPartitionInlined(m_task, forecast.sql);
        m_work.readsTable = forecast.readsThis || select != forecast.sql;
        if (forecast.needsWarehouse || m_work.method == OverwriteMethod::Ingested)
            return {};
        const Relation& table = m_task.node().relation;
        TRY_ASSIGN(auto existing,
                   m_builds ? std::vector<Column>()
                            : m_task.catalog().columns(*m_session.connection, table, m_session.stop));
        TRY_ASSIGN(m_work.shape, foreseeShape(m_task, m_session, table, select, std::move(existing), m_job));
        if (!m_work.shape)
            return {};
        if (m_work.method == OverwriteMethod::CopyJobs && !m_builds && !suitsCopyJobs(*m_work.shape))
            noteNoCopy("the model's columns are not the table's");
        if (m_batching)
            TRY(stagedTime(m_task, *m_work.shape));
        return {};
    }

    Result<> countRows() {
        TRY_ASSIGN(m_work.inputs, countedInputs(m_task.manifest(), m_task.index, m_task.catalog(),
                                                *m_session.connection, m_task.context->now, m_session.stop));
        if (m_task.dialect().capabilities().scansCostMoney || m_builds || m_job.batches.empty())
            return {};
        m_job.inputs = tallyInputs(m_task, m_session, m_work.inputs, m_job.batches);
        if (m_session.access == Access::Read)
            m_job.rowsToReplace = rowsInBatches(m_task, m_session, m_job.batches);
        return {};
    }

    Result<> addSteps() {
        const Config& config = m_task.config();
        const bool apart = !m_builds && !m_work.readsTable && config.preHooks.empty() &&
                           config.postHooks.empty() && m_work.shape && m_work.shape->alterations.empty();
        auto later = std::make_shared<Overwrite>(m_work);
        if (m_builds) {
            later->shape.reset();
            m_job.fromScratch = true;
            if (!m_task.dialect().capabilities().transactionalDdl)
                m_job.rebuildTable = asideRelation(m_task).identifier;
            note("The whole table is built, with is_incremental() false.");
        } else if (m_batching && !m_rounds.front().emptiesListed) {
            note(
                "The partitions that the new rows fall in are replaced; one with no new rows is left as it is.");
        }
        for (const OverwriteRound& round : m_rounds) {
            TRY_ASSIGN(m_job.steps.emplace_back(), !m_batching ? overwriteRangesStep(m_work, round, m_listed)
                                                   : round.request.incremental
                                                       ? overwriteStep(later, round)
                                                       : overwriteBuildStep(m_work, round, m_session));
            m_job.steps.back().order = apart ? Step::Order::Free : Step::Order::Alone;
        }
        m_job.maxWriters = m_task.dialect().capabilities().maxWriters;
        return {};
    }

    const Task& m_task;
    const Session& m_session;
    Job& m_job;
    const std::optional<Batching>& m_batching;
    const std::optional<Partitioning>& m_partitioning;
    Overwrite m_work;
    bool m_builds = false;
    std::vector<OverwriteRound> m_rounds;
    std::vector<std::string> m_listed;
};

} // namespace

Result<> planOverwrite(const Task& task, const Session& session, Job& job) {
    return task.batches && task.batches->empty() ? Result<>() : OverwritePlanner(task, session, job).plan();
}

} // namespace daybook
