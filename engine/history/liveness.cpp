#include "history/liveness.h"

#include "history/ledger.h"

namespace daybook {
namespace {

std::vector<ledger::JobEntry> openJobs(Database& database, RunId run) {
    std::vector<ledger::JobEntry> jobs;
    database.each(
        "select id, node, timeline, batches, sql_digest, rebuild from jobs where run = ? and outcome = 'running'",
        [&](Fields row) {
            jobs.push_back({.id = row.integer(),
                            .run = run,
                            .node = row.text(),
                            .timeline = row.null() ? std::nullopt : std::optional(row.timeline()),
                            .batches = row.batches(),
                            .sqlDigest = row.text(),
                            .rebuild = row.text()});
        },
        run);
    return jobs;
}

void interrupt(Database& database, RunId run) {
    const auto lastHeard = database.number(
        R"(select max(started, coalesce((select max(steps.started + steps.took)
                                         from jobs join steps on job = jobs.id where run = runs.id), 0))
           from runs where id = ? and outcome = 'running')",
        run);
    if (!lastHeard)
        return;
    const Instant at{Duration(*lastHeard)};
    for (const ledger::JobEntry& job : openJobs(database, run))
        ledger::closeJob(database, job, Outcome::Interrupted, at);
    database.run("update runs set outcome = 'interrupted', finished = ? where id = ?", at, run);
}

} // namespace

std::unique_ptr<QLockFile> takeRunLock(const std::filesystem::path& history, RunId run) {
    auto lock = std::make_unique<QLockFile>(QString::fromStdU16String(history.u16string()) +
                                            QStringLiteral(".run-%1.lock").arg(run));
    // Qt removes a stale file only if the system's own lock on it is free. Calling every file stale leaves
    // the answer to that lock, which is right even where process ids mean nothing, as between containers.
    lock->setStaleLockTime(1);
    return lock->tryLock(0) ? std::move(lock) : nullptr;
}

Result<> interruptDeadRuns(Database& database) {
    std::vector<RunId> running;
    TRY(database.reading([&] {
        database.each("select id from runs where outcome = 'running'",
                      [&](Fields row) { running.push_back(row.integer()); });
    }));
    for (const RunId run : running)
        if (const auto lock = takeRunLock(database.path(), run))
            TRY(database.writing([&] { interrupt(database, run); }));
    return {};
}

} // namespace daybook
