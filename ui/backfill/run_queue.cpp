#include "ui/backfill/run_queue.h"

namespace daybook {
namespace {

Result<RunSummary> carryOut(const RunOrder& order, const RunListener& listener, const std::stop_token& stop) {
    if (order.prepared)
        return executeRun(order.workspace, *order.prepared, listener, stop);
    Workspace workspace = order.workspace;
    if (order.request.fullRefresh) { // templates see it as flags.FULL_REFRESH
        LoadOptions options = workspace.manifest->options;
        options.fullRefresh = true;
        TRY_ASSIGN(workspace, openWorkspace(options, workspace.fixedNow, &order.workspace));
    }
    RunRequest request = order.request;
    request.preview = false;
    const Result<PreparedRun> prepared = prepareRun(workspace, request, stop);
    if (stop.stop_requested())
        return RunSummary{.outcome = Outcome::Cancelled};
    return prepared.and_then(
        [&](const PreparedRun& run) { return executeRun(workspace, run, listener, stop); });
}

/// An exception that left the thread would end the program, and unsaved text with it.
Result<RunSummary> carryOutGuarded(const RunOrder& order, const RunListener& listener,
                                   const std::stop_token& stop) {
    try {
        return carryOut(order, listener, stop);
    } catch (const std::exception& error) {
        return fail(error.what());
    }
}

} // namespace

RunQueue::RunQueue(Bridge& bridge) : m_bridge(bridge) {
    m_pace.setInterval(std::chrono::milliseconds(66));
    connect(&m_pace, &QTimer::timeout, this, &RunQueue::takeEvents);
}

void RunQueue::start(RunRequest request) {
    m_bridge.whenSaved(this, [this, request = std::move(request)](const Workspace& workspace) {
        enqueue({workspace, request});
    });
}

void RunQueue::enqueue(RunOrder order) {
    order.request.origin = "window";
    if (busy())
        order.prepared.reset();
    m_orders.push_back(std::move(order));
    if (m_orders.size() == 1)
        startFirst();
    emit changed();
}

void RunQueue::stop() {
    if (!busy())
        return;
    m_orders.erase(m_orders.begin() + 1, m_orders.end());
    m_thread.request_stop();
    emit changed();
}

void RunQueue::dismissReport() {
    m_report.reset();
    emit changed();
}

void RunQueue::startFirst() {
    m_started = systemNow();
    m_pace.start();
    m_thread = std::jthread([this, order = m_orders.front()](const std::stop_token& stop) {
        const RunListener collect = [this](const RunEvent& event) {
            if (std::holds_alternative<StatementStarted>(event) ||
                std::holds_alternative<StatementFinished>(event))
                return;
            const std::lock_guard lock(m_mutex);
            m_events.push_back(event);
        };
        QMetaObject::invokeMethod(
            this, [this, summary = carryOutGuarded(order, collect, stop)] { finish(summary); });
    });
    m_orders.front().prepared.reset();
}

void RunQueue::takeEvents() {
    std::vector<RunEvent> events;
    {
        const std::lock_guard lock(m_mutex);
        events.swap(m_events);
    }
    for (const RunEvent& event : events)
        m_progress.apply(event);
    emit progressed();
}

void RunQueue::finish(Result<RunSummary> summary) {
    m_pace.stop();
    takeEvents();
    m_report = {std::move(m_orders.front()), std::move(summary), std::exchange(m_progress, {}),
                systemNow() - m_started};
    m_orders.pop_front();
    if (busy())
        startFirst();
    emit finished(*m_report);
    emit changed();
    m_bridge.noteWarehouseChanged();
}

} // namespace daybook
