#pragma once

#include "ui/calendar/calendar_view.h"
#include "ui/calendar/time_axis.h"

namespace daybook {

/// The whole calendar as one strip, with a frame round the part in view. It takes the place of a scroll bar.
class CalendarMap : public QWidget {
    Q_OBJECT
public:
    explicit CalendarMap(CalendarView& view);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// Null if there is none, or it has no batches.
    const ShownCalendar* calendar() const;
    TimeAxis axis() const;

    CalendarView& m_view;
};

} // namespace daybook
