#include "history/history.h"

#include "history/ledger.h"
#include "history/liveness.h"
#include "history/schema.h"

namespace daybook {
namespace {

std::optional<Tally> readInputs(Fields& row) {
    const auto rows = row.optionalInteger();
    std::string signature = row.text();
    return rows ? std::optional(Tally{*rows, std::move(signature)}) : std::nullopt;
}

void readBatchRecord(Fields row, BatchRecords& records) {
    BatchRecord& record = records.emplace_hint(records.end(), row.integer(), BatchRecord())->second;
    record.keysMoved = row.integer();
    const RunId run = row.integer();
    const Instant at = row.instant();
    if (!row.null())
        record.last = {row.outcome(), run, at};
    if (const auto built = row.optionalInstant())
        record.build = {
            .inputs = readInputs(row), .rows = row.integer(), .sqlDigest = row.text(), .at = *built};
}

} // namespace

Result<History> History::open(const std::filesystem::path& path) {
    std::error_code unreadable;
    return create(std::filesystem::exists(path, unreadable) ? path : std::filesystem::path());
}

Result<History> History::create(const std::filesystem::path& path) {
    TRY_ASSIGN(auto database, openHistoryFile(path));
    TRY(interruptDeadRuns(*database));
    return History(std::move(database));
}

Result<Pulse> History::pulse() const {
    return m_database->reading([&] {
        return Pulse{m_database->number("select max(id) from runs").value_or(0),
                     *m_database->number("select count(*) from runs where outcome = 'running'"),
                     m_database->number("select max(id) from statements").value_or(0)};
    });
}

Result<std::vector<Unfinished>> History::unfinished() const {
    return m_database->reading([&] {
        std::map<std::string, Unfinished> byNode;
        m_database->each(R"(select node, window_start, window_end, batches.outcome, vars
                            from batches indexed by batches_unfinished left join runs on runs.id = run
                            where batches.outcome <> 'succeeded' and rebuild = '' order by node, window_start)",
                         [&](Fields row) {
                             Unfinished& left = byNode[row.text()];
                             UnfinishedWindow window{
                                 {row.instant(), row.instant()}, row.outcome(), row.text()};
                             if (window.outcome == Outcome::Held)
                                 left.held.push_back(std::move(window));
                             else
                                 left.failed.push_back(std::move(window));
                         });
        m_database->each("select node from rebuilds",
                         [&](Fields row) { byNode[row.text()].rebuilding = true; });
        m_database->each(R"(select node, nodes.outcome, command, origin, selection, vars, flags
                            from nodes join runs on runs.id = run)",
                         [&](Fields row) {
                             const std::string node = row.text();
                             const Outcome outcome = row.outcome();
                             if (isSuccess(outcome) && !byNode.contains(node))
                                 return;
                             byNode[node].lastJob = outcome;
                             byNode[node].lastRun = {row.text(), row.text(), row.text(), row.text(),
                                                     row.text()};
                         });
        std::vector<Unfinished> all;
        for (auto& [node, left] : byNode) {
            left.node = node;
            all.push_back(std::move(left));
        }
        return all;
    });
}

Result<std::vector<Rebuild>> History::rebuilds(std::string_view node) const {
    TRY(interruptDeadRuns(*m_database));
    return m_database->reading([&] {
        std::vector<Rebuild> found;
        m_database->each(
            R"(select name, sql_digest, timeline, batches,
                      outcome = 'running', vars
               from rebuilds left join runs on id = run where node = ? order by run desc)",
            [&](Fields row) {
                found.push_back(
                    {row.text(), row.text(), row.timeline(), row.batches(), row.integer() != 0, row.text()});
            },
            node);
        for (Rebuild& rebuild : found)
            m_database->each(
                R"(select batch, input_rows, input_signature, built, rows, content_digest from batches
                   where node = ? and rebuild = ? and built is not null)",
                [&](Fields row) {
                    const Batch batch = row.integer();
                    rebuild.done[batch] = {readInputs(row), row.instant(), row.integer(), row.text()};
                },
                node, rebuild.table);
        return found;
    });
}

Result<> History::forgetRebuild(std::string_view node, std::string_view table) {
    return m_database->writing([&] { ledger::forgetRebuild(*m_database, node, table); });
}

Result<BatchRecords> History::batches(std::string_view node, const Timeline& timeline) const {
    return m_database->reading([&] {
        BatchRecords records;
        m_database->each(
            R"(select batch, keys_moved, run, at, outcome, built, input_rows, input_signature, rows, sql_digest
               from batches where node = ? and rebuild = '' and timeline = ? order by batch)",
            [&](Fields row) { readBatchRecord(row, records); }, node, timeline);
        m_database->each(
            R"(select batch, run, at from runs cross join jobs on run = runs.id
               cross join attempts indexed by attempts_by_outcome on job = jobs.id
               where runs.outcome = 'running' and node = ? and rebuild = '' and timeline = ?
                 and attempts.outcome = 'running')",
            [&](Fields row) {
                BatchRecord& record = records[row.integer()];
                record.last = {Outcome::Running, row.integer(), row.instant()};
            },
            node, timeline);
        return records;
    });
}

Result<std::optional<Duration>> History::timePerBatch(std::string_view node) const {
    return m_database->reading([&] {
        const auto each = m_database->number(
            R"(select sum(took) / sum(done) from (
                   select took, (select count(*) from attempts where job = id and outcome = 'succeeded') as done
                   from jobs where node = ? and outcome <> 'running' and took > 0 order by id desc limit 10)
               where done > 0)",
            node);
        return each ? std::optional(Duration(*each)) : std::nullopt;
    });
}

Result<std::int64_t> History::prune(Instant before) {
    TRY_ASSIGN(const std::int64_t pruned, m_database->writing([&] {
        const auto count =
            m_database->number("select count(*) from runs where finished < ? and not pruned", before);
        m_database->run("update runs set pruned = 1 where finished < ?", before);
        m_database->script(R"(
            delete from jobs where run in (select id from runs where pruned);
            delete from statements where run in (select id from runs where pruned);
            delete from runs where pruned and id not in (
                select run from nodes union select run from rebuilds
                union select run from batches where outcome <> 'succeeded' and rebuild = ''))");
        return *count;
    }));
    if (pruned > 0)
        TRY(Database::guarded(m_database->path(), [&] { m_database->script("vacuum"); }));
    return pruned;
}

} // namespace daybook
