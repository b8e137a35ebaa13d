#include "run/run_thread.h"

#include "base/pause.h"
#include "base/secrets.h"

#include <array>
#include <utility>

namespace daybook {

void Reporter::report(const RunEvent& event) {
    const std::lock_guard lock(m_mutex);
    m_listener(event);
}

RunThread::RunThread(int number, const Connector& connector, Reporter& reporter, std::stop_token stop)
    : m_number(number), m_connector(connector), m_reporter(reporter), m_stop(std::move(stop)) {}

Result<Connection*> RunThread::connection() {
    if (!m_connection) {
        TRY_ASSIGN(m_connection, m_connector(Access::Write, m_stop));
    }
    return m_connection.get();
}

StepNumber RunThread::startStep(const Job& job, const BatchSet& batches) {
    const StepNumber step = m_reporter.nextStep();
    m_reporter.report(StepStarted{
        .step = step, .node = job.node, .batches = batches, .thread = m_number, .at = systemNow()});
    return step;
}

SqlResult RunThread::send(StepNumber step, const Statement& statement) {
    const bool stoppable = statement.purpose != Purpose::Commit && statement.purpose != Purpose::Cleanup;
    if (stoppable && m_stop.stop_requested())
        return tl::unexpected(SqlError{.kind = SqlError::Kind::Cancelled, .message = "stopped"});
    std::string masked = maskSecrets(statement.sql);
    m_reporter.report(StatementStarted{step, masked, statement.purpose, systemNow()});
    const Instant started = systemNow();
    SqlResult result = statement.copies.empty()
                           ? m_connection->execute(statement.sql, stoppable ? m_stop : std::stop_token())
                           : m_connection->copyPartitions(statement.copies, statement.sql, m_stop);
    log(step, std::move(masked), statement.purpose, result, systemNow() - started);
    return result;
}

Session RunThread::session(Connection& connection, const Job& job, std::function<StepNumber()> step) {
    return {.connection = &connection,
            .access = Access::Write,
            .stop = m_stop,
            .onStatement =
                [this, step = std::move(step)](std::string_view sql, const SqlResult& result, Duration took) {
                    log(step(), maskSecrets(std::string(sql)), Purpose::Prepare, result, took);
                },
            .onLog =
                [this, node = job.node](std::string_view message) {
                    m_reporter.report(Logged{node, maskSecrets(std::string(message)), systemNow()});
                }};
}

bool RunThread::backOff(int retry) const {
    using namespace std::chrono_literals;
    constexpr std::array waits{100ms, 500ms, 2000ms};
    return std::cmp_less_equal(retry, waits.size()) && pauseFor(waits[retry - 1], m_stop);
}

void RunThread::log(StepNumber step, std::string maskedSql, Purpose purpose, const SqlResult& result,
                    Duration took) {
    m_reporter.report(StatementFinished{.step = step,
                                        .sql = std::move(maskedSql),
                                        .purpose = purpose,
                                        .started = systemNow() - took,
                                        .took = took,
                                        .rows = result ? result->rowsAffected : std::nullopt,
                                        .error = result ? "" : maskSecrets(result.error().message)});
}

} // namespace daybook
