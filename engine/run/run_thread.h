#pragma once

#include "plan/events.h"

#include <atomic>
#include <mutex>

namespace daybook {

/// Hands a run's events to its listener one at a time.
class Reporter {
public:
    explicit Reporter(const RunListener& listener) : m_listener(listener) {}

    void report(const RunEvent& event);
    StepNumber nextStep() { return ++m_steps; }

private:
    const RunListener& m_listener;
    std::mutex m_mutex;
    std::atomic<StepNumber> m_steps = 0;
};

/// One of a run's threads, with the connection that it alone uses.
class RunThread {
public:
    RunThread(int number, const Connector& connector, Reporter& reporter, std::stop_token stop);

    /// Opens the connection if there is none.
    Result<Connection*> connection();
    /// Closes it, which rolls back whatever is open.
    void disconnect() { m_connection.reset(); }

    StepNumber startStep(const Job& job, const BatchSet& batches);
    /// Sends and logs a statement. One that lands work, or cleans up, is never cut short by a stop.
    SqlResult send(StepNumber step, const Statement& statement);
    /// A session for planning, whose templates' statements are logged under the step that `step` gives.
    Session session(Connection& connection, const Job& job, std::function<StepNumber()> step);

    /// Waits before the given retry, counted from 1. False if there have been too many, or the run stops.
    bool backOff(int retry) const;

    Reporter& reporter() { return m_reporter; }
    const std::stop_token& stop() const { return m_stop; }

private:
    void log(StepNumber step, std::string maskedSql, Purpose purpose, const SqlResult& result, Duration took);

    int m_number;
    const Connector& m_connector;
    Reporter& m_reporter;
    std::stop_token m_stop;
    std::unique_ptr<Connection> m_connection;
};

} // namespace daybook
