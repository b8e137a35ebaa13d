#include "history/recorder.h"

#include "base/secrets.h"
#include "base/text.h"
#include "history/ledger.h"
#include "history/liveness.h"
#include "history/schema.h"

#include <fmt/format.h>

namespace daybook {
namespace {

constexpr std::size_t seedStatementBytes = 2000;

std::string shortened(const std::string& sql) {
    if (sql.size() <= seedStatementBytes)
        return sql;
    const std::string_view start = cutToBytes(sql, seedStatementBytes);
    return fmt::format("{}\n-- and {} more", start, counted(std::ssize(sql) - std::ssize(start), "byte"));
}

class FileRecorder final : public Recorder {
public:
    explicit FileRecorder(std::shared_ptr<Database> database) : m_database(std::move(database)) {}

    Result<> begin(const RunInfo& info) {
        return m_database->writing([&] {
            m_run = *m_database->number(
                R"(insert into runs (command, origin, selection, vars, flags, outcome, started)
                   values (?, ?, ?, ?, ?, 'running', ?) returning id)",
                info.command, info.origin, maskSecrets(info.selection), maskSecrets(info.vars),
                maskSecrets(info.flags), systemNow());
            m_lock = takeRunLock(m_database->path(), m_run);
            if (!m_lock)
                throw DatabaseError("the run's lock file cannot be made beside it", false);
        });
    }

    RunId id() const override { return m_run; }

    Result<> record(const RunEvent& event) override {
        return m_database->writing(
            [&] { std::visit([&](const auto& happened) { store(happened); }, event); });
    }

private:
    struct OpenJob : ledger::JobEntry {
        bool isSeed = false;
    };

    struct OpenStep {
        bool isSeed = false;
        std::optional<std::int64_t> unanswered; ///< The row of the statement that it is waiting for.
    };

    OpenJob& announce(const RunStarted::Entry& entry) {
        const JobId id = *m_database->number(
            R"(insert into jobs (run, node, name, kind, timeline, batches, outcome)
               values (?, ?, ?, ?, ?, ?, 'running')
               on conflict do update set kind = excluded.kind, timeline = excluded.timeline,
                                         batches = excluded.batches
               returning id)",
            m_run, entry.node, entry.name, entry.kind, entry.timeline, entry.batches);
        return m_jobs[entry.node] = {{id, m_run, entry.node, entry.timeline, entry.batches},
                                     entry.kind == "seed"};
    }

    OpenJob& job(const std::string& node, const std::string& name) {
        const auto found = m_jobs.find(node);
        return found != m_jobs.end() ? found->second : announce({.node = node, .name = name});
    }

    void store(const RunStarted& event) {
        m_database->run("update runs set started = ? where id = ?", event.at, m_run);
        for (const RunStarted::Entry& entry : event.jobs)
            announce(entry);
    }

    void store(const JobStarted& event) {
        OpenJob& started = announce(event.job);
        started.sqlDigest = event.sqlDigest;
        started.rebuild = event.rebuildTable;
        for (const Note& note : event.notes)
            store(Logged{started.node, note.text});
        m_database->run("update jobs set sql_digest = ?, rebuild = ?, started = ? where id = ?",
                        started.sqlDigest, started.rebuild, event.at, started.id);
        if (!started.rebuild.empty())
            ledger::openRebuild(*m_database, started);
        else if (event.fromScratch)
            ledger::forgetBuilds(*m_database, started.node);
    }

    void store(const StepStarted& event) {
        const OpenJob& owner = job(event.node, event.node);
        m_steps[event.step] = {.isSeed = owner.isSeed};
        m_database->run(R"(insert or replace into steps (job, number, batches, thread, outcome, started)
                           values (?, ?, ?, ?, 'running', ?))",
                        owner.id, event.step, event.batches, event.thread, event.at);
        if (owner.timeline)
            for (const Batch batch : event.batches.batches())
                ledger::logAttempt(*m_database, owner, event.step,
                                   {.batch = batch, .outcome = Outcome::Running}, event.at);
    }

    void store(const StatementStarted& event) {
        OpenStep& step = m_steps[event.step];
        const std::string sql = maskSecrets(event.sql);
        step.unanswered = m_database->number(
            R"(insert into statements (run, step, purpose, started, took, error, sql)
               values (?, ?, ?, ?, -1, '', ?) returning id)",
            m_run, event.step, static_cast<int>(event.purpose), event.at, step.isSeed ? shortened(sql) : sql);
    }

    void store(const StatementFinished& event) {
        std::optional<std::int64_t>& unanswered = m_steps[event.step].unanswered;
        if (!unanswered)
            store(StatementStarted{event.step, event.sql, event.purpose, event.started});
        m_database->run("update statements set took = ?, rows = ?, error = ? where id = ?", event.took,
                        event.rows, maskSecrets(event.error), std::exchange(unanswered, {}));
    }

    void store(const StepFinished& event) {
        const OpenJob& owner = job(event.node, event.node);
        m_steps.erase(event.step);
        m_database->run(
            "update steps set outcome = ?, message = ?, took = ? - started where job = ? and number = ?",
            event.outcome, maskSecrets(event.message), event.at, owner.id, event.step);
        if (!owner.timeline)
            return;
        ledger::settle(*m_database, owner, event.step, event.attempts, event.at);
        m_database->run(R"(delete from attempts indexed by attempts_by_outcome
                           where job = ? and outcome = 'running' and step = ?)",
                        owner.id, event.step);
    }

    void store(const JobFinished& event) {
        const OpenJob& ended = job(event.node, event.name);
        m_database->run("update jobs set message = ?, rows = ?, took = ? where id = ?",
                        maskSecrets(event.message), event.rows, event.took, ended.id);
        if (const auto& error = event.error)
            m_database->run(R"(update jobs
                               set error = ?, error_file = ?, error_line = ?, error_column = ?, error_hint = ?
                               where id = ?)",
                            maskSecrets(error->message), error->file, error->span.line, error->span.column,
                            maskSecrets(error->hint), ended.id);
        ledger::closeJob(*m_database, ended, event.outcome, event.at);
    }

    void store(const Logged& event) {
        if (const auto owner = m_jobs.find(event.node); owner != m_jobs.end())
            m_database->run("insert into notes values (?, ?)", owner->second.id, maskSecrets(event.message));
    }

    void store(const RunFinished& event) {
        m_database->run("update runs set outcome = ?, finished = ? where id = ?", event.outcome, event.at,
                        m_run);
    }

    std::shared_ptr<Database> m_database;
    std::unique_ptr<QLockFile> m_lock;
    RunId m_run = 0;
    std::map<std::string, OpenJob> m_jobs;
    std::map<StepNumber, OpenStep> m_steps;
};

} // namespace

Result<std::unique_ptr<Recorder>> Recorder::start(const std::filesystem::path& path, const RunInfo& info) {
    TRY_ASSIGN(auto database, openHistoryFile(path));
    TRY(interruptDeadRuns(*database));
    auto recorder = std::make_unique<FileRecorder>(std::move(database));
    TRY(recorder->begin(info));
    return recorder;
}

} // namespace daybook
