#pragma once

#include "ui/calendar/batch_canvas.h"
#include "ui/calendar/time_axis.h"

#include <QScrollBar>

namespace daybook {

/// Every batched model as a strip on one time axis, in graph order.
class OverviewView : public BatchCanvas {
    Q_OBJECT
public:
    explicit OverviewView(BatchTools& tools);

    TimeAxis axis() const;
    QScrollBar* rows() const { return m_rows; }
    /// Shows this much time up to the present, or with nullopt, all.
    void showLast(std::optional<Duration> length);
    void showAxis(const TimeAxis& axis);

    QRect rectOf(const ShownCalendar& calendar, Batch batch) const override;
    std::optional<Spot> spotAt(QPoint point) const override;
    void reveal(const ShownCalendar& calendar, Batch batch) override;
    QSize minimumSizeHint() const override { return {420, 90}; }

protected:
    std::optional<Spot> spotNear(QPoint point) const override;
    Spot spotAfterKey(const ShownCalendar& calendar, Batch from, int key) const override;
    void scrollToward(QPoint point) override;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    const std::vector<ShownCalendar>& calendars() const;
    /// From the first batch of any model to the last.
    Window bounds() const;
    void fitScrollBar();
    int rowAt(int y) const;
    const ShownCalendar* calendarAt(int y) const;
    QRect rowRect(int row) const;
    int rowOf(const ShownCalendar& calendar) const;
    QRectF spanRect(const TimeAxis& shown, const ShownCalendar& calendar, BatchRange batches) const;
    void paintAxis(QPainter& painter, const TimeAxis& shown) const;
    void paintName(QPainter& painter, const ShownCalendar& calendar) const;
    void paintBatches(QPainter& painter, const TimeAxis& shown, const ShownCalendar& calendar) const;

    QScrollBar* m_rows;
    std::optional<Window> m_window; ///< Nullopt for all.
};

} // namespace daybook
