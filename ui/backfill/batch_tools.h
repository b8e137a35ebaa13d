#pragma once

#include "ui/backfill/batch_actions.h"
#include "ui/backfill/run_queue.h"
#include "ui/calendar/calendars.h"
#include "ui/calendar/picks.h"
#include "ui/runs/history_watch.h"

namespace daybook {

/// A place in the logs. Without a node it is the run as a whole.
struct LogPlace {
    RunId run = 0;
    std::string node;
    std::optional<Batch> batch;
};

/// What the calendar, the overview and the runs share, wired together. The window keeps one.
class BatchTools : public QObject {
    Q_OBJECT
public:
    /// Dialogs open over `window`.
    BatchTools(Bridge& projectBridge, QWidget* window);

    Bridge& bridge;
    Calendars calendars;
    Picks picks;
    HistoryWatch history;
    RunQueue runs;
    BatchActions actions;

    /// All, or else the current model's if it has one.
    std::vector<const ShownCalendar*> calendarsIn(bool wholeProject) const;
    Picked gapsIn(bool wholeProject) const;
    /// Each stretch of gaps and of batches that need attention, in the order in which N visits them.
    std::vector<Spot> stopsIn(bool wholeProject) const;
    /// `3 days`, or `12 batches of 2 models`.
    QString describe(const Picked& picked) const;

    /// Puts the keyboard and the preview at the batch, and leaves the selection alone.
    void choose(const ShownCalendar& calendar, Batch batch);
    void goTo(const Spot& spot);
    /// From the last click, or else from the chosen batch.
    void extendTo(const Spot& spot);
    /// Selects the batches, and goes to the first.
    void pickAndShow(const Picked& picked);
    void showLog(const LogPlace& place);

signals:
    /// Even if it was the chosen batch already.
    void chose();
    void logRequested(const daybook::LogPlace& place);

private:
    void followBridge();
    void showActivity();
    void finishRun(const RunReport& report);

    bool m_choosing = false;
};

} // namespace daybook
