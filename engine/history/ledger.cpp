#include "history/ledger.h"

#include "base/secrets.h"

namespace daybook::ledger {
namespace {

void noteAttempt(Database& database, const JobEntry& job, const Attempt& attempt, Instant at) {
    const Window window = job.timeline->window(attempt.batch);
    database.run(
        R"(insert into batches (node, rebuild, timeline, batch, window_start, window_end, outcome, run, at)
                    values (?, ?, ?, ?, ?, ?, ?, ?, ?)
                    on conflict do update set outcome = excluded.outcome, run = excluded.run, at = excluded.at
                    where at is null or at <= excluded.at or excluded.outcome <> 'interrupted')",
        job.node, job.rebuild, job.timeline, attempt.batch, window.start, window.end, attempt.outcome,
        job.run, at);
    if (attempt.outcome != Outcome::Succeeded)
        return;
    const std::optional<Tally>& inputs = attempt.inputs;
    database.run(R"(update batches
                    set built = ?, rows = ?, sql_digest = ?, input_rows = ?, input_signature = ?,
                        content_digest = ?, keys_moved = 0
                    where node = ? and rebuild = ? and timeline = ? and batch = ?)",
                 at, attempt.inserted, job.sqlDigest, inputs ? std::optional(inputs->rows) : std::nullopt,
                 inputs ? inputs->signature : "", attempt.contentDigest, job.node, job.rebuild, job.timeline,
                 attempt.batch);
}

void noteKeysMoved(Database& database, const JobEntry& job, Batch from, std::int64_t rows) {
    const Window window = job.timeline->window(from);
    database.run(R"(insert into batches (node, rebuild, timeline, batch, window_start, window_end, keys_moved)
                    values (?, ?, ?, ?, ?, ?, ?)
                    on conflict do update set keys_moved = keys_moved + excluded.keys_moved)",
                 job.node, job.rebuild, job.timeline, from, window.start, window.end, rows);
}

BatchSet batchesWhere(Database& database, const JobEntry& job, std::string_view sql) {
    BatchSet found;
    database.each(sql, [&](Fields row) { found.add(row.integer()); }, job.id);
    return found;
}

void settleRest(Database& database, const JobEntry& job, Outcome outcome, Instant at) {
    std::map<StepNumber, std::vector<Attempt>> rest;
    BatchSet unstarted = job.batches;
    database.each(
        "select batch, step, outcome from attempts where job = ? order by batch",
        [&](Fields row) {
            const Batch batch = row.integer();
            const auto step = static_cast<StepNumber>(row.integer());
            unstarted.remove(batch);
            if (row.outcome() == Outcome::Running)
                rest[step].push_back({.batch = batch, .outcome = outcome});
        },
        job.id);
    for (const Batch batch : unstarted.batches())
        rest[0].push_back({.batch = batch, .outcome = outcome});
    for (const auto& [step, attempts] : rest)
        settle(database, job, step, attempts, at);
}

/// A window that failed before the model's grain or zone changed is done once newer batches cover it.
void dropCoveredWindows(Database& database, const JobEntry& job) {
    const BatchSet done = batchesWhere(
        database, job, "select batch from attempts where job = ? and outcome = 'succeeded' order by batch");
    for (const BatchRange& range : done.ranges()) {
        const Window window = job.timeline->window(range);
        database.run(R"(delete from batches indexed by batches_unfinished
                        where node = ? and outcome <> 'succeeded' and rebuild = ''
                          and window_start >= ?2 and window_start < ?3 and window_end <= ?3 and timeline <> ?4)",
                     job.node, window.start, window.end, job.timeline);
    }
}

void adoptRebuild(Database& database, const JobEntry& job) {
    forgetBuilds(database, job.node);
    database.run("update or replace batches set rebuild = '' where node = ? and rebuild = ?", job.node,
                 job.rebuild);
    forgetRebuild(database, job.node, job.rebuild);
}

} // namespace

void logAttempt(Database& database, const JobEntry& job, StepNumber step, const Attempt& attempt,
                Instant at) {
    const Window window = job.timeline->window(attempt.batch);
    std::int64_t keysMoved = 0;
    for (const auto& [from, rows] : attempt.keysMoved)
        keysMoved += rows;
    database.run("insert or replace into attempts values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", job.id,
                 attempt.batch, window.start, window.end, step, attempt.outcome, attempt.deleted,
                 attempt.inserted, keysMoved, maskSecrets(attempt.message), at);
}

void settle(Database& database, const JobEntry& job, StepNumber step, const std::vector<Attempt>& attempts,
            Instant at) {
    for (const Attempt& attempt : attempts) {
        logAttempt(database, job, step, attempt, at);
        noteAttempt(database, job, attempt, at);
    }
    for (const Attempt& attempt : attempts)
        for (const auto& [from, rows] : attempt.keysMoved)
            if (attempt.outcome == Outcome::Succeeded)
                noteKeysMoved(database, job, from, rows);
}

void closeJob(Database& database, const JobEntry& job, Outcome outcome, Instant at) {
    if (job.timeline && !isSuccess(outcome))
        settleRest(database, job, outcome, at);
    if (!job.rebuild.empty() && isSuccess(outcome))
        adoptRebuild(database, job);
    if (job.timeline && (job.rebuild.empty() || isSuccess(outcome)))
        dropCoveredWindows(database, job);
    database.run(
        "update steps set outcome = ?, took = max(? - started, 0) where job = ? and outcome = 'running'",
        outcome, at, job.id);
    database.run("update jobs set outcome = ? where id = ?", outcome, job.id);
    database.run(R"(insert into nodes values (?, ?, ?)
                    on conflict do update set run = excluded.run, outcome = excluded.outcome
                    where run <= excluded.run or excluded.outcome <> 'interrupted')",
                 job.node, job.run, outcome);
}

void openRebuild(Database& database, const JobEntry& job) {
    BatchSet batches = job.batches;
    database.each(
        "select batches from rebuilds where node = ? and name = ?",
        [&](Fields row) { batches.add(row.batches()); }, job.node, job.rebuild);
    database.run("insert or replace into rebuilds values (?, ?, ?, ?, ?, ?)", job.node, job.rebuild, job.run,
                 job.sqlDigest, job.timeline.value_or(Timeline()), batches);
}

void forgetRebuild(Database& database, std::string_view node, std::string_view table) {
    database.run("delete from batches where node = ? and rebuild = ? and rebuild <> ''", node, table);
    database.run("delete from rebuilds where node = ? and name = ?", node, table);
}

void forgetBuilds(Database& database, std::string_view node) {
    database.run(
        "delete from batches where node = ? and rebuild = '' and coalesce(outcome, 'succeeded') = 'succeeded'",
        node);
    database.run("update batches set built = null, keys_moved = 0 where node = ? and rebuild = ''", node);
    database.run("delete from counts where node = ?", node);
}

} // namespace daybook::ledger
