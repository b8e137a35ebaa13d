#pragma once

#include "history/records.h"
#include "ui/bridge/bridge.h"

#include <QTimer>

namespace daybook {

/// Notices when the open target's history changes, whichever process changed it.
class HistoryWatch : public QObject {
    Q_OBJECT
public:
    explicit HistoryWatch(Bridge& bridge);

    /// Looks now, rather than when it next would.
    void look();
    /// The run is this window's, so that its end is no news.
    void expectEnd(RunId run) { m_ended = std::max(m_ended, run); }

signals:
    void changed();
    /// No run is under way any more, and one has been since the last time that none was.
    void runsEnded();

private:
    void take(const std::filesystem::path& path, const Pulse& pulse);

    Bridge& m_bridge;
    std::filesystem::path m_path;
    Pulse m_pulse;
    RunId m_ended = 0;
    QTimer m_timer;
    Worker m_worker;
};

} // namespace daybook
