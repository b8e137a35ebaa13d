#include "ui/calendar/calendar_view.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/cell_painter.h"
#include "ui/calendar/wording.h"

#include <QPainter>
#include <QWheelEvent>

namespace daybook {

CalendarView::CalendarView(BatchTools& tools) : BatchCanvas(tools) {
    setObjectName("calendarView");
    setAccessibleName(tr("Calendar"));
    connect(&tools.calendars, &Calendars::changed, this, &CalendarView::layOut);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &CalendarView::layOut);
}

void CalendarView::layOut() {
    const ShownCalendar* calendar = tools().calendars.current();
    const bool same = calendar && calendar->node == m_node && calendar->timeline == m_layout.timeline();
    const bool atEnd = !same || m_scroll >= m_layout.maxScroll();
    const Batch first = m_layout.batchesInView(m_scroll).first;
    const int into = m_scroll - m_layout.groupOf(first) * m_layout.groupPitch();
    m_node = calendar ? calendar->node : "";
    m_layout = calendar
                   ? CalendarLayout(calendar->timeline, calendar->range, size(), QLocale().firstDayOfWeek())
                   : CalendarLayout();
    setMaximumHeight(calendar ? std::min(m_layout.mostHeight(), QWIDGETSIZE_MAX) : QWIDGETSIZE_MAX);
    scrollTo(atEnd ? m_layout.maxScroll() : m_layout.groupOf(first) * m_layout.groupPitch() + into);
}

QSize CalendarView::minimumSizeHint() const {
    return {CalendarLayout::gutter + 260, m_layout.leastHeight()};
}

void CalendarView::scrollTo(int scroll) {
    m_scroll = std::clamp(scroll, 0, m_layout.maxScroll());
    update();
    emit moved();
}

void CalendarView::centreOn(Batch batch) {
    const auto [first, last] = m_layout.groupsInView(0);
    scrollTo((m_layout.groupOf(batch) - (last - first) / 2) * m_layout.groupPitch());
}

void CalendarView::reveal(const ShownCalendar&, Batch batch) {
    scrollTo(m_layout.scrollFor(batch, m_scroll));
}

QRect CalendarView::scrollingArea() const {
    constexpr int reach = 4; // of rings and badges
    return m_layout.inBlocks() ? rect().adjusted(CalendarLayout::gutter - reach, 0, 0, 0)
                               : rect().adjusted(0, m_layout.headerHeight() - reach, 0, 0);
}

QRect CalendarView::rectOf(const ShownCalendar&, Batch batch) const {
    return m_layout.cellRect(batch).translated(-m_layout.offset(m_scroll));
}

std::optional<Spot> CalendarView::spotAt(QPoint point) const {
    const ShownCalendar* calendar = tools().calendars.current();
    if (!calendar || !scrollingArea().contains(point))
        return std::nullopt;
    point += m_layout.offset(m_scroll);
    if (const auto group = m_layout.titleAt(point))
        return Spot{calendar, m_layout.batchesOf(*group).within(calendar->range)};
    if (const auto batch = m_layout.batchAt(point))
        return Spot{calendar, {*batch, *batch}};
    return std::nullopt;
}

std::optional<Spot> CalendarView::spotNear(QPoint point) const {
    const ShownCalendar* calendar = tools().calendars.current();
    if (const std::optional<Spot> spot = spotAt(point); spot || !calendar)
        return spot;
    const Batch batch = m_layout.batchNear(point + m_layout.offset(m_scroll));
    return Spot{calendar, {batch, batch}};
}

Spot CalendarView::spotAfterKey(const ShownCalendar& calendar, Batch from, int key) const {
    const int way = key == Qt::Key_Up || key == Qt::Key_PageUp ? -1 : 1;
    const bool page = key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    return {&calendar, {page ? m_layout.pagesFrom(from, way) : m_layout.rowsFrom(from, way)}};
}

void CalendarView::scrollToward(QPoint point) {
    const QRect area = scrollingArea();
    const int past = m_layout.inBlocks() ? point.x() - std::clamp(point.x(), area.left(), area.right())
                                         : point.y() - std::clamp(point.y(), area.top(), area.bottom());
    if (past != 0)
        scrollTo(m_scroll + past / 2);
}

void CalendarView::resizeEvent(QResizeEvent*) {
    layOut();
}

void CalendarView::wheelEvent(QWheelEvent* event) {
    const int notch = m_layout.groupPitch() * (m_layout.inBlocks() ? 1 : 3);
    const QPoint turned =
        event->pixelDelta().isNull() ? event->angleDelta() * notch / 120 : event->pixelDelta();
    scrollTo(m_scroll - (std::abs(turned.x()) > std::abs(turned.y()) ? turned.x() : turned.y()));
}

void CalendarView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::colors().surface);
    const ShownCalendar* calendar = tools().calendars.current();
    if (!calendar || calendar->range.empty())
        return;
    painter.setRenderHint(QPainter::Antialiasing);
    paintFixedLabels(painter);
    const std::optional<Spot> hovered = pointer() ? spotAt(*pointer()) : std::nullopt;
    const auto hoveredTitle =
        hovered ? m_layout.titleAt(*pointer() + m_layout.offset(m_scroll)) : std::nullopt;
    painter.setClipRect(scrollingArea());
    painter.translate(-m_layout.offset(m_scroll));
    const auto [first, last] = m_layout.groupsInView(m_scroll);
    for (int group = first; group <= last; ++group)
        paintTitle(painter, group, group == hoveredTitle);
    paintLookback(painter, *calendar);
    paintSelection(painter, *calendar);
    paintCells(painter, *calendar, hovered);
}

void CalendarView::paintFixedLabels(QPainter& painter) const {
    const Timeline& timeline = m_layout.timeline();
    const BatchRange shown = m_layout.batchesInView(m_scroll);
    const QString year = Wording::time(timeline.window(shown.first).start, timeline.zone, "yyyy");
    painter.setPen(theme::colors().faint);
    if (m_layout.inBlocks()) {
        QFont font = theme::font(theme::Font::Title);
        font.setPixelSize(22);
        font.setWeight(QFont::Light);
        painter.setFont(font);
        painter.drawText(QRect(theme::margin, 6, CalendarLayout::gutter, 28), Qt::AlignVCenter, year);
    } else if (timeline.grain == Grain::Hour) {
        painter.setFont(cellFont(QFont::Normal));
        const QRect corner = m_layout.headingRect(0, 0);
        painter.drawText(QRect(theme::margin, corner.top(), CalendarLayout::gutter, corner.height()),
                         Qt::AlignVCenter, year);
        for (int hour = 0; hour < 24; hour += corner.width() < 16 ? 3 : 1)
            painter.drawText(m_layout.headingRect(0, hour) + QMargins(8, 0, 8, 0), Qt::AlignCenter,
                             QString("%1").arg(hour, 2, 10, QChar('0')));
    }
}

void CalendarView::paintTitle(QPainter& painter, int group, bool hovered) const {
    const Timeline& timeline = m_layout.timeline();
    const auto titled = [&](int of, const char* format) {
        return Wording::time(timeline.window(m_layout.batchesOf(of).first).start, timeline.zone, format);
    };
    const QRect rect = m_layout.titleRect(group);
    if (!m_layout.inBlocks()) {
        const bool hourly = timeline.grain == Grain::Hour;
        painter.setFont(theme::font(hourly ? theme::Font::Caption : theme::Font::Strong));
        painter.setPen(hovered  ? theme::colors().accentText
                       : hourly ? theme::colors().muted
                                : theme::colors().text);
        const QString title = titled(group, hourly ? "ddd d MMM" : "yyyy");
        painter.drawText(rect.adjusted(theme::margin, 0, 0, 0), Qt::AlignVCenter,
                         timeline.grain == Grain::Year ? tr("%1s").arg(title) : title);
        return;
    }
    const bool otherYear = titled(group, "yyyy") != titled(m_layout.groupsInView(m_scroll).first, "yyyy");
    const QString title = titled(group, otherYear ? "MMMM yyyy" : "MMMM");
    painter.setFont(theme::font(theme::Font::Strong));
    painter.setPen(hovered ? theme::colors().accentText : theme::colors().text);
    // The title of a month that is partly out of view stays in sight.
    const int left =
        std::clamp(m_scroll + CalendarLayout::gutter, rect.left(),
                   std::max(rect.left(), rect.right() - painter.fontMetrics().horizontalAdvance(title)));
    painter.drawText(rect.adjusted(left - rect.left(), 0, theme::margin, 0), Qt::AlignVCenter, title);
    painter.setFont(cellFont(QFont::Normal));
    painter.setPen(theme::colors().faint);
    const QLocale locale;
    for (int column = 0; column < 7 && m_layout.namesWeekdays(); ++column)
        painter.drawText(
            m_layout.headingRect(group, column), Qt::AlignCenter,
            locale.dayName((locale.firstDayOfWeek() + column - 1) % 7 + 1, QLocale::ShortFormat).left(2));
}

QString CalendarView::cellLabel(Batch batch) const {
    const Timeline& timeline = m_layout.timeline();
    if (timeline.grain == Grain::Hour)
        return {};
    return Wording::time(timeline.window(batch).start, timeline.zone,
                         timeline.grain == Grain::Day     ? "d"
                         : timeline.grain == Grain::Month ? "MMM"
                                                          : "yyyy");
}

void CalendarView::paintCells(QPainter& painter, const ShownCalendar& calendar,
                              const std::optional<Spot>& hovered) const {
    const theme::Colors& colors = theme::colors();
    const BatchSet& picked = tools().picks.of(calendar.node);
    const BatchRange shown = m_layout.batchesInView(m_scroll);
    const QFont inside = m_layout.inBlocks() ? cellFont() : theme::font(theme::Font::Caption);
    for (Batch batch = shown.last; batch >= shown.first; --batch) { // a badge lies over the next cell
        const QRectF rect = m_layout.cellRect(batch);
        painter.setFont(inside);
        if (!calendar.range.contains(batch)) {
            const QString label = cellLabel(batch);
            painter.setPen(theme::blend(colors.surface, colors.faint, 0.6));
            painter.drawText(rect, Qt::AlignCenter, label.isEmpty() ? "·" : label);
            continue;
        }
        if (batch == tools().bridge.chosenBatch() && !picked.contains(batch))
            paintRing(painter, rect.adjusted(-1, -1, 1, 1), colors.text, Qt::DotLine);
        else if (hovered && hovered->batches.contains(batch) && !picked.contains(batch))
            paintRing(painter, rect, theme::blend(colors.surface, colors.text, 0.3));
        CellFace face = faceOf(calendar, batch);
        face.label = cellLabel(batch);
        paintCell(painter, rect, face);
    }
}

/// One outline round each stretch of time: its shape in the ink, then a smaller one in the wash.
void CalendarView::paintSelection(QPainter& painter, const ShownCalendar& calendar) const {
    const BatchSet picked = tools().picks.of(calendar.node).within(m_layout.batchesInView(m_scroll));
    const QColor wash = theme::blend(theme::colors().surface, theme::colors().accent, 0.2);
    painter.setPen(Qt::NoPen);
    for (const auto& [reach, color] : {std::pair(3.0, theme::colors().text), std::pair(1.5, wash)}) {
        painter.setBrush(color);
        for (const BatchRange& range : picked.ranges()) {
            QRectF above;
            for (const QRect& stretch : m_layout.stretches(range)) {
                const QRectF rect = QRectF(stretch).adjusted(-reach, -reach, reach, reach);
                const QRectF bridge(QPointF(std::max(above.left(), rect.left()), above.center().y()),
                                    QPointF(std::min(above.right(), rect.right()), rect.center().y()));
                painter.drawRoundedRect(rect, 4 + reach, 4 + reach);
                if (above.isValid() && bridge.isValid() && bridge.width() > 2 * reach)
                    painter.drawRect(bridge);
                above = rect;
            }
        }
    }
}

void CalendarView::paintLookback(QPainter& painter, const ShownCalendar& calendar) const {
    if (calendar.lookback.empty())
        return;
    painter.setPen(QPen(theme::colors().muted, 1));
    painter.setBrush(Qt::NoBrush);
    const auto bracket = [&](Batch batch, double inward) {
        const QRectF rect = QRectF(m_layout.cellRect(batch)).adjusted(-2.5, -2.5, 2.5, 2.5);
        const double x = inward > 0 ? rect.left() : rect.right();
        painter.drawPolyline(QPolygonF(
            {{x + inward, rect.top()}, {x, rect.top()}, {x, rect.bottom()}, {x + inward, rect.bottom()}}));
    };
    bracket(calendar.lookback.first, 6);
    bracket(calendar.lookback.last, -6);
}

} // namespace daybook
