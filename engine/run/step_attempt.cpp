#include "run/step_attempt.h"

#include "base/secrets.h"

#include <utility>

namespace daybook {
namespace {

class Attempter {
public:
    Attempter(RunThread& thread, const Job& job, const Step& step, const std::function<void()>& awaitTurn)
        : m_thread(thread), m_job(job), m_step(&step), m_awaitTurn(awaitTurn) {}

    StepAttempt run() {
        m_attempt.number = m_thread.startStep(m_job, m_step->batches);
        if (auto connection = m_thread.connection(); !connection) {
            m_attempt.worthRetrying = true;
            refuse(std::move(connection.error()));
        } else {
            while (sendSettled() && m_step->rest && planRest(**connection)) {
            }
            finish();
        }
        if (!m_attempt.landed && m_attempt.outcome == Outcome::Failed && m_thread.stop().stop_requested()) {
            m_attempt.outcome = Outcome::Cancelled;
            m_attempt.message = "stopped";
        }
        m_attempt.batches = m_step->batches;
        if (m_step->findsBatches && m_attempt.landed)
            for (const auto& [batch, rows] : m_attempt.findings.staged.value_or(Findings::RowsByBatch()))
                m_attempt.batches.add(batch);
        m_attempt.message = maskSecrets(std::move(m_attempt.message));
        return std::move(m_attempt);
    }

private:
    /// Gives whether the step may go on.
    bool sendSettled() {
        for (const Statement& statement : m_step->statements) {
            if (statement.purpose == Purpose::Cleanup && !statement.deferred)
                m_cleanup.push_back(statement);
        }
        for (const Statement& statement : m_step->statements) {
            if (statement.deferred || statement.purpose == Purpose::Cleanup)
                continue;
            const Verdict verdict = send(statement);
            if (!verdict)
                noteError(statement, verdict.error());
            else if (*verdict)
                noteObjection(**verdict);
            if (!verdict || *verdict)
                return false;
        }
        return true;
    }

    Verdict send(const Statement& statement) {
        const FollowUp followUp = [this](Reading reading) { return sendFollowUps(reading); };
        if (statement.purpose == Purpose::Begin || statement.purpose == Purpose::Write)
            m_awaitTurn();
        m_begun = m_begun || statement.purpose == Purpose::Begin;
        if (statement.purpose == Purpose::Write && !std::exchange(m_judged, true)) {
            if (Verdict verdict = judgeDeletions(m_job, *m_step, m_attempt.findings, followUp);
                !verdict || *verdict)
                return verdict;
        }
        if (statement.purpose == Purpose::Write && !statement.alters && !std::exchange(m_keysMoved, true))
            TRY(moveKeys());
        m_landing = statement.lands;
        TRY_ASSIGN(const QueryResult result, m_thread.send(m_attempt.number, statement));
        m_attempt.landed = m_attempt.landed || statement.lands;
        return inspect(m_job, *m_step, statement, result, m_attempt.findings, followUp);
    }

    tl::expected<void, SqlError> moveKeys() {
        Findings& findings = m_attempt.findings;
        std::erase_if(findings.movedKeys, [&](const auto& moved) {
            const bool stays = m_step->guard->later.contains(moved.first);
            findings.yielded += stays ? moved.second : 0;
            return stays;
        });
        if (findings.yielded > 0)
            TRY(sendFollowUps(Reading::KeysYielded));
        if (!findings.movedKeys.empty() || findings.movedUndated > 0)
            TRY(sendFollowUps(Reading::KeysRemoved));
        return {};
    }

    tl::expected<std::vector<QueryResult>, SqlError> sendFollowUps(Reading reading) {
        std::vector<QueryResult> results;
        for (const Statement& statement : m_step->followUps)
            if (statement.reading == reading) {
                TRY_ASSIGN(results.emplace_back(), m_thread.send(m_attempt.number, statement));
            }
        return results;
    }

    bool planRest(Connection& connection) {
        const Session session = m_thread.session(connection, m_job, [this] { return m_attempt.number; });
        Result<Step> rest = m_step->rest(session, m_attempt.findings);
        if (!rest) {
            m_usable = false; // a template may have left anything behind
            m_attempt.worthRetrying = !connection.execute("select 1", m_thread.stop()) && !m_begun;
            refuse(std::move(rest.error()));
            return false;
        }
        m_spoiled = m_spoiled || m_step->spoilsSession;
        m_rest = std::move(*rest);
        m_step = &m_rest;
        return true;
    }

    void refuse(Diagnostic error) {
        m_attempt.outcome = Outcome::Failed;
        m_attempt.message = toText(error);
        m_attempt.error = std::move(error);
    }

    void noteObjection(const Objection& objection) {
        m_attempt.outcome = objection.outcome;
        m_attempt.message = objection.message;
        m_attempt.parts = objection.parts;
        m_attempt.held = objection.held;
    }

    void noteError(const Statement& statement, const SqlError& error) {
        using Kind = SqlError::Kind;
        m_usable = error.kind == Kind::Other || error.kind == Kind::Transient;
        m_attempt.outcome = Outcome::Failed;
        m_attempt.message = error.message;
        m_attempt.hookFailed = statement.purpose == Purpose::Hook;
        m_attempt.sqlFailed = error.kind == Kind::Other;
        m_attempt.worthRetrying =
            !m_attempt.landed && (error.kind == Kind::Transient || error.kind == Kind::ConnectionLost);
        if (m_landing && !m_usable && !m_step->repeatable) {
            m_attempt.outcome = Outcome::Unknown;
            m_attempt.worthRetrying = false;
            m_attempt.message =
                "the connection ended during the commit, so the rows may or may not have been "
                "written. Look at the table before running it again. " +
                error.message;
        }
    }

    void finish() {
        if (m_begun && !m_attempt.landed)
            for (const std::string& sql : m_step->rollback)
                tidy({sql, Purpose::Cleanup});
        for (const Statement& statement : m_cleanup)
            tidy(statement);
        const bool mayHoldLock = m_attempt.landed && m_attempt.outcome == Outcome::Failed;
        if (!m_usable || m_spoiled || m_step->spoilsSession || mayHoldLock)
            m_thread.disconnect();
    }

    void tidy(const Statement& statement) {
        m_usable = m_usable && m_thread.send(m_attempt.number, statement);
    }

    RunThread& m_thread;
    const Job& m_job;
    const Step* m_step;
    const std::function<void()>& m_awaitTurn;
    Step m_rest;
    StepAttempt m_attempt;
    std::vector<Statement> m_cleanup;
    bool m_begun = false;
    bool m_judged = false;
    bool m_keysMoved = false;
    bool m_landing = false;
    bool m_usable = true;
    bool m_spoiled = false;
};

} // namespace

StepAttempt attemptStep(RunThread& thread, const Job& job, const Step& step,
                        const std::function<void()>& awaitTurn) {
    return Attempter(thread, job, step, awaitTurn).run();
}

} // namespace daybook
