#pragma once

#include "history/records.h"
#include "ui/calendar/time_axis.h"

#include <QWidget>

namespace daybook {

/// A run's steps along its time, a lane for each thread.
class ThreadTimeline : public QWidget {
    Q_OBJECT
public:
    explicit ThreadTimeline(QWidget* parent = nullptr);

    void setLog(std::shared_ptr<const RunLog> log);
    /// Brings out one step, or else all of a job's.
    void setCurrent(JobId job, std::optional<StepNumber> step);
    QRectF rectOf(const StepRecord& step) const;

signals:
    void stepClicked(daybook::JobId job, daybook::StepNumber step);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    TimeAxis axis() const;
    QRectF laneRect(int lane) const;
    const StepRecord* stepAt(QPointF point) const;
    QColor colorOf(const StepRecord& step) const;

    std::shared_ptr<const RunLog> m_log;
    Window m_span;
    std::map<int, int> m_lanes; ///< By thread.
    JobId m_job = 0;
    std::optional<StepNumber> m_step;
};

} // namespace daybook
