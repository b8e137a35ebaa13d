#pragma once

#include "ui/backfill/run_queue.h"
#include "ui/theme/controls.h"

#include <QProgressBar>

namespace daybook {

class BatchTools;

/// One line on the run under way, with Stop; afterwards, on how it went and what to do next. Blank when idle.
class RunBar : public QWidget {
    Q_OBJECT
public:
    explicit RunBar(BatchTools& tools, QWidget* parent = nullptr);

    /// In full, though it may be shown cut short.
    const QString& message() const { return m_message; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void presentProgress();
    void presentReport(const RunReport& report);
    void say(Outcome outcome, const QString& message);

    BatchTools& m_tools;
    QString m_message;
    Outcome m_outcome = Outcome::Running;
    QSpacerItem* m_room;
    QProgressBar* m_progress;
    QLabel* m_time;
    QPushButton* m_stop;
    QPushButton* m_held;
    QPushButton* m_retry;
    QPushButton* m_log;
    QToolButton* m_dismiss;
};

} // namespace daybook
