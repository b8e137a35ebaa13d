#include "history/history.h"

#include "base/text.h"
#include "history/database.h"

#include <fmt/format.h>

namespace daybook {
namespace {

const std::string selectRuns =
    "select id, command, origin, selection, vars, flags, outcome, started, finished from runs where not pruned ";

/// For `like ... escape '\'`.
std::string containing(std::string_view text) {
    return "%" + replaceAll(replaceAll(replaceAll(text, "\\", "\\\\"), "%", "\\%"), "_", "\\_") + "%";
}

RunRecord readRun(Fields row) {
    return {.id = row.integer(),
            .info = {row.text(), row.text(), row.text(), row.text(), row.text()},
            .outcome = row.outcome(),
            .started = row.instant(),
            .finished = row.optionalInstant()};
}

void countOutcomes(Database& database, RunRecord& run) {
    const auto into = [](std::map<Outcome, std::int64_t>& counts) {
        return [&counts](Fields row) {
            const Outcome outcome = row.outcome();
            counts[outcome] += row.integer();
        };
    };
    database.each("select outcome, count(*) from jobs where run = ? group by 1", into(run.jobs), run.id);
    database.each(R"(select outcome, count(*) from attempts where job in (select id from jobs where run = ?)
                     group by job, outcome)",
                  into(run.attempts), run.id);
}

JobRecord readJob(Fields row) {
    JobRecord job{.id = row.integer(),
                  .node = row.text(),
                  .name = row.text(),
                  .kind = row.text(),
                  .timeline = row.null() ? std::nullopt : std::optional(row.timeline()),
                  .batches = row.batches(),
                  .outcome = row.outcome(),
                  .message = row.text(),
                  .rows = row.optionalInteger(),
                  .started = row.optionalInstant(),
                  .took = row.duration()};
    if (!row.null())
        job.error = Diagnostic{.message = row.text(),
                               .file = row.text(),
                               .span = {static_cast<int>(row.integer()), static_cast<int>(row.integer())},
                               .hint = row.text()};
    return job;
}

StepRecord readStep(Fields row) {
    return {.number = static_cast<StepNumber>(row.integer()),
            .job = row.integer(),
            .batches = row.batches(),
            .thread = static_cast<int>(row.integer()),
            .outcome = row.outcome(),
            .message = row.text(),
            .started = row.instant(),
            .took = row.duration()};
}

const std::string selectAttempts =
    R"(select run, job, step, batch, window_start, window_end, attempts.outcome, deleted, inserted, keys_moved,
              attempts.message, at, rebuild <> '' and jobs.outcome not in ('succeeded', 'warned')
       from jobs cross join attempts on job = id )";

AttemptRecord readAttempt(Fields row) {
    return {.run = row.integer(),
            .job = row.integer(),
            .step = static_cast<StepNumber>(row.integer()),
            .batch = row.integer(),
            .window = {row.instant(), row.instant()},
            .outcome = row.outcome(),
            .deleted = row.integer(),
            .inserted = row.integer(),
            .keysMoved = row.integer(),
            .message = row.text(),
            .at = row.instant(),
            .aside = row.integer() != 0};
}

StatementRecord readStatement(Fields row) {
    return {.step = static_cast<StepNumber>(row.integer()),
            .sql = row.text(),
            .purpose = static_cast<Purpose>(row.integer()),
            .started = row.instant(),
            .took = row.null() ? std::nullopt : std::optional(row.duration()),
            .rows = row.optionalInteger(),
            .error = row.text()};
}

template <class Read, class... Values>
auto readAll(Database& database, std::string_view sql, Read read, const Values&... values) {
    std::vector<std::invoke_result_t<Read, Fields>> all;
    database.each(sql, [&](Fields row) { all.push_back(read(row)); }, values...);
    return all;
}

} // namespace

Result<std::vector<RunRecord>> History::runs(const RunFilter& filter) const {
    return m_database->reading([&] {
        auto found = readAll(*m_database, selectRuns + R"(
            and not (?1 and outcome in ('succeeded', 'warned', 'running'))
            and (?2 = '%%' or command || ' ' || selection || ' ' || flags like ?2 escape '\'
                 or exists (select 1 from jobs where run = runs.id and (
                     name || ' ' || message || ' ' || coalesce(error, '') like ?2 escape '\'
                     or exists (select 1 from attempts where job = jobs.id and message like ?2 escape '\')))
                 or exists (select 1 from statements
                            where run = runs.id and (error like ?2 escape '\' or sql like ?2 escape '\')))
            order by id desc limit ?3)",
                             readRun, filter.problemsOnly, containing(filter.text), filter.limit);
        for (RunRecord& run : found)
            countOutcomes(*m_database, run);
        return found;
    });
}

Result<RunLog> History::log(RunId run) const {
    TRY_ASSIGN(RunLog log, m_database->reading([&] {
        RunLog read;
        m_database->each(selectRuns + "and id = ?", [&](Fields row) { read.run = readRun(row); }, run);
        countOutcomes(*m_database, read.run);
        read.jobs = readAll(*m_database, R"(
            select id, node, name, kind, timeline, batches, outcome, message, rows, started, took,
                   error, error_file, error_line, error_column, error_hint
            from jobs where run = ? order by id)",
                            readJob, run);
        read.steps = readAll(*m_database, R"(
            select number, job, steps.batches, thread, steps.outcome, steps.message, steps.started, steps.took
            from jobs cross join steps on job = id where run = ? order by number)",
                             readStep, run);
        for (JobRecord& job : read.jobs) {
            job.notes = readAll(
                *m_database, "select text from notes where job = ? order by rowid",
                [](Fields row) { return row.text(); }, job.id);
            m_database->each(
                selectAttempts + "where id = ? order by batch",
                [&](Fields row) { read.attempts.push_back(readAttempt(row)); }, job.id);
        }
        return read;
    }));
    if (log.run.id == 0)
        return fail(fmt::format("history has no run {}", run),
                    "It may have been pruned, or belong to another target.");
    return log;
}

Result<std::vector<StatementRecord>> History::statements(RunId run, std::optional<StepNumber> step) const {
    return m_database->reading([&] {
        return readAll(*m_database, R"(select step, sql, purpose, started, nullif(took, -1), rows, error
                                       from statements where run = ? and step between ? and ? order by step, id)",
                       readStatement, run, step.value_or(0),
                       step.value_or(std::numeric_limits<StepNumber>::max()));
    });
}

Result<std::vector<StepNumber>> History::stepsMentioning(RunId run, std::string_view text) const {
    return m_database->reading([&] {
        return readAll(
            *m_database,
            R"(select distinct step from statements
               where run = ?1 and (error like ?2 escape '\' or sql like ?2 escape '\') order by step)",
            [](Fields row) { return static_cast<StepNumber>(row.integer()); }, run, containing(text));
    });
}

Result<std::vector<AttemptRecord>> History::attempts(std::string_view node, const Timeline& timeline,
                                                     Batch batch, std::int64_t limit) const {
    return m_database->reading([&] {
        return readAll(*m_database,
                       selectAttempts +
                           "where node = ? and timeline = ? and batch = ? order by id desc limit ?",
                       readAttempt, node, timeline, batch, limit);
    });
}

} // namespace daybook
