#include "ui/runs/history_watch.h"

#include "history/history.h"

namespace daybook {
namespace {

constexpr std::chrono::milliseconds idlePace(1500);
constexpr std::chrono::milliseconds livePace(500);

} // namespace

HistoryWatch::HistoryWatch(Bridge& bridge) : m_bridge(bridge) {
    connect(&bridge, &Bridge::projectChanged, this, &HistoryWatch::look);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (!m_worker.busy())
            look();
    });
    m_timer.start(idlePace);
}

void HistoryWatch::look() {
    if (!m_bridge.workspace())
        return m_worker.cancel();
    const std::filesystem::path path = m_bridge.workspace()->historyPath();
    m_worker.start(
        [path](std::stop_token) { return History::open(path).and_then(&History::pulse).value_or(Pulse()); },
        [this, path](const Pulse& pulse) { take(path, pulse); });
}

void HistoryWatch::take(const std::filesystem::path& path, const Pulse& pulse) {
    const bool first = std::exchange(m_path, path) != path;
    const Pulse before = std::exchange(m_pulse, pulse);
    m_timer.start(pulse.running > 0 ? livePace : idlePace);
    if (first || pulse.lastRun < before.lastRun)
        m_ended = pulse.lastRun - (pulse.running > 0 ? 1 : 0);
    if (first || before != pulse)
        emit changed();
    if (pulse.running == 0 && pulse.lastRun > m_ended) {
        m_ended = pulse.lastRun;
        emit runsEnded();
    }
}

} // namespace daybook
