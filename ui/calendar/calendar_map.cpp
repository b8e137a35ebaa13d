#include "ui/calendar/calendar_map.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/cell_painter.h"
#include "ui/calendar/strip.h"
#include "ui/calendar/wording.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace daybook {

CalendarMap::CalendarMap(CalendarView& view) : m_view(view) {
    setAccessibleName(tr("The whole calendar"));
    setToolTip(tr("The whole calendar. Click or drag to go there."));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(22);
    connect(&view, &CalendarView::moved, this, qOverload<>(&QWidget::update));
}

const ShownCalendar* CalendarMap::calendar() const {
    const ShownCalendar* current = m_view.tools().calendars.current();
    return current && !current->range.empty() ? current : nullptr;
}

TimeAxis CalendarMap::axis() const {
    return {calendar()->timeline.window(calendar()->range), CalendarLayout::gutter,
            std::max(width() - CalendarLayout::gutter - CalendarLayout::rightMargin, 1) * 1.0};
}

void CalendarMap::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::colors().surface);
    const ShownCalendar* shown = calendar();
    if (!shown)
        return;
    const TimeAxis whole = axis();
    painter.setFont(cellFont(QFont::Normal));
    painter.setPen(theme::colors().muted);
    painter.drawText(QRect(theme::margin, 2, CalendarLayout::gutter, 14), Qt::AlignVCenter,
                     Wording::batches(shown->range.size(), shown->timeline.grain));
    paintWholeStrip(painter, {whole.left, 5, whole.width, 8}, *shown);
    if (m_view.cells().maxScroll() == 0)
        return;

    const Window inView =
        shown->timeline.window(m_view.cells().batchesInView(m_view.scrolled()).within(shown->range));
    const QRectF frame(QPointF(std::round(whole.xOf(inView.start)) - 2.5, 2.5),
                       QPointF(std::round(whole.xOf(inView.end)) + 2.5, 15.5));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::colors().muted);
    painter.drawRoundedRect(frame, 3, 3);
}

void CalendarMap::mouseMoveEvent(QMouseEvent* event) {
    if (const ShownCalendar* shown = calendar())
        m_view.centreOn(std::clamp(shown->timeline.batchAt(axis().timeAt(event->position().x())),
                                   shown->range.first, shown->range.last));
}

void CalendarMap::wheelEvent(QWheelEvent* event) {
    QApplication::sendEvent(&m_view, event);
}

} // namespace daybook
