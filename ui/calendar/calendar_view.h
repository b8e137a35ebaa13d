#pragma once

#include "ui/calendar/batch_canvas.h"
#include "ui/calendar/calendar_layout.h"

namespace daybook {

/// The current model's cells.
class CalendarView : public BatchCanvas {
    Q_OBJECT
public:
    explicit CalendarView(BatchTools& tools);

    const CalendarLayout& cells() const { return m_layout; }
    int scrolled() const { return m_scroll; }
    void scrollTo(int scroll);
    void centreOn(Batch batch);

    QRect rectOf(const ShownCalendar& calendar, Batch batch) const override;
    std::optional<Spot> spotAt(QPoint point) const override;
    void reveal(const ShownCalendar& calendar, Batch batch) override;
    QSize minimumSizeHint() const override;

signals:
    /// It has scrolled, or its layout has changed.
    void moved();

protected:
    std::optional<Spot> spotNear(QPoint point) const override;
    Spot spotAfterKey(const ShownCalendar& calendar, Batch from, int key) const override;
    void scrollToward(QPoint point) override;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void layOut();
    QRect scrollingArea() const;
    void paintFixedLabels(QPainter& painter) const;
    void paintTitle(QPainter& painter, int group, bool hovered) const;
    void paintCells(QPainter& painter, const ShownCalendar& calendar,
                    const std::optional<Spot>& hovered) const;
    void paintSelection(QPainter& painter, const ShownCalendar& calendar) const;
    void paintLookback(QPainter& painter, const ShownCalendar& calendar) const;
    QString cellLabel(Batch batch) const;

    CalendarLayout m_layout;
    std::string m_node;
    int m_scroll = 0;
};

} // namespace daybook
