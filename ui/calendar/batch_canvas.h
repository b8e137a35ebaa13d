#pragma once

#include "ui/calendar/picks.h"

#include <QTimer>
#include <QWidget>

namespace daybook {

class BatchTools;

/// A view of batches. It has the gestures, keys, tooltips and accessible cells that the calendar and the
/// overview share; they say where things are, and paint them.
class BatchCanvas : public QWidget {
    Q_OBJECT
public:
    explicit BatchCanvas(BatchTools& tools);

    BatchTools& tools() const { return m_tools; }
    /// In the widget's own coordinates, even if it is out of view.
    virtual QRect rectOf(const ShownCalendar& calendar, Batch batch) const = 0;
    virtual std::optional<Spot> spotAt(QPoint point) const = 0;
    /// Scrolls until the batch is in view.
    virtual void reveal(const ShownCalendar& calendar, Batch batch) = 0;

    /// A batch's date, state, last attempt and explanation, a line each.
    static QString describe(const ShownCalendar& calendar, Batch batch);

protected:
    /// For a drag, which may have left the cells.
    virtual std::optional<Spot> spotNear(QPoint point) const = 0;
    /// Where Up, Down, PageUp or PageDown leads. It may lie outside its calendar.
    virtual Spot spotAfterKey(const ShownCalendar& calendar, Batch from, int key) const = 0;
    /// Scrolls a little if the point is past an edge.
    virtual void scrollToward(QPoint point) = 0;

    const std::optional<QPoint>& pointer() const { return m_pointer; }

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void drag();
    void moveCursor(const ShownCalendar& calendar, Batch from, const QKeyEvent& event);
    void followCursor();

    BatchTools& m_tools;
    std::optional<QPoint> m_pointer;
    QPoint m_pressedAt;
    bool m_pressed = false;
    QTimer m_dragging;
};

} // namespace daybook
