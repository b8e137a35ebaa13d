#pragma once

#include "ui/backfill/batch_tools.h"
#include "ui/bridge/work_queue.h"
#include "ui/runs/run_outline.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/segments.h"

#include <QStackedLayout>

namespace daybook {

class ItemList;
class LogTable;
class StepView;
class ThreadTimeline;

/// The target's runs, whether the window or the command line made them. It reads history only while it is
/// shown.
class RunsPanel : public QWidget {
    Q_OBJECT
public:
    explicit RunsPanel(BatchTools& tools, QWidget* parent = nullptr);

    /// Writes the shown run's log in the background.
    void saveLog(const std::filesystem::path& file);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Reading {
        std::shared_ptr<const RunLog> log;
        OutlineFilter filter;
    };

    void makeBar(QVBoxLayout* column);
    QWidget* makePanes();
    void followHistory();
    void loadRuns();
    void presentRuns(const Result<std::vector<RunRecord>>& runs);
    void presentAbsence();
    void loadLog();
    void presentLog(Reading reading);
    void presentRow();
    void goTo(const LogPlace& place);
    void copyLog();
    void askToPrune();

    BatchTools& m_tools;
    QLineEdit* m_search;
    Segments* m_show;
    QStackedLayout* m_pages;
    EmptyState* m_absence;
    ItemList* m_list;
    ThreadTimeline* m_timeline;
    LogTable* m_table;
    StepView* m_step;
    QPushButton* m_retry;
    std::vector<QWidget*> m_logButtons;

    std::filesystem::path m_path;
    std::vector<RunRecord> m_runs;
    std::shared_ptr<const RunLog> m_log;
    std::optional<RunId> m_chosen; ///< Nullopt to follow the newest.
    std::optional<LogPlace> m_wanted;
    bool m_behind = false; ///< History changed while it was being read.
    Worker m_runsWorker;
    Worker m_logWorker;
    WorkQueue m_chores;
};

} // namespace daybook
