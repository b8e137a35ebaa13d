#pragma once

#include "ui/backfill/run_progress.h"
#include "ui/bridge/bridge.h"
#include "workspace/runs.h"

#include <QTimer>

#include <deque>
#include <mutex>
#include <thread>

namespace daybook {

/// A run to be made, on the project and target as they were when it was asked for.
struct RunOrder {
    Workspace workspace;
    RunRequest request;
    /// The plan that the user saw. It is made again if the order has to wait, as the tables may then have
    /// changed.
    std::shared_ptr<const PreparedRun> prepared;
    std::optional<Duration> estimate;
};

struct RunReport {
    RunOrder order;
    Result<RunSummary> summary;
    RunProgress progress;
    Duration took{};
};

/// Makes the window's runs, one after another. Destroying it stops the one under way, and waits for that.
class RunQueue : public QObject {
    Q_OBJECT
public:
    explicit RunQueue(Bridge& bridge);

    /// Offers to save unsaved files first.
    void start(RunRequest request);
    void enqueue(RunOrder order);
    /// Ends the run under way, and drops those that wait.
    void stop();

    bool busy() const { return !m_orders.empty(); }
    bool stopping() const { return busy() && m_thread.get_stop_token().stop_requested(); }
    /// The first is under way.
    const std::deque<RunOrder>& orders() const { return m_orders; }
    const RunProgress& progress() const { return m_progress; }
    std::map<std::string, std::vector<Attempt>> takeAttempts() { return m_progress.takeAttempts(); }

    /// Of the last run, until it is dismissed.
    const std::optional<RunReport>& report() const { return m_report; }
    void dismissReport();

signals:
    /// A run was queued, started, stopped or ended.
    void changed();
    /// A few times a second while a run is under way.
    void progressed();
    void finished(const daybook::RunReport& report);

private:
    void startFirst();
    void takeEvents();
    void finish(Result<RunSummary> summary);

    Bridge& m_bridge;
    std::deque<RunOrder> m_orders;
    RunProgress m_progress;
    Instant m_started;
    std::optional<RunReport> m_report;
    QTimer m_pace;
    std::mutex m_mutex;
    std::vector<RunEvent> m_events; ///< From the run's threads.
    std::jthread m_thread;
};

} // namespace daybook
