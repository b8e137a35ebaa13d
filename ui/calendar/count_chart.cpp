#include "ui/calendar/count_chart.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/cell_painter.h"
#include "ui/calendar/wording.h"
#include "ui/theme/controls.h"

#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace daybook {
namespace {

constexpr int leastBarHeight = 30;
constexpr int chartLine = 14;
constexpr std::size_t mostInputStrips = 3;

int inputStrips(const ShownCalendar* calendar) {
    return calendar ? static_cast<int>(std::min(calendar->inputs.size(), mostInputStrips)) : 0;
}

std::int64_t inputRows(const Calendar& calendar, const InputCounts& input, Batch batch) {
    return input.rows[calendar.placeOf(batch)];
}

} // namespace

CountChart::CountChart(CalendarView& view) : m_view(view) {
    setAccessibleName(tr("Rows in each batch"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    connect(&view, &CalendarView::moved, this, &CountChart::fit);
    connect(&view.tools().picks, &Picks::changed, this, qOverload<>(&QWidget::update));
    fit();
}

void CountChart::fit() {
    setMinimumHeight(barsTop() + leastBarHeight + height() - barsBottom());
    update();
}

int CountChart::barsTop() const {
    return m_view.cells().inBlocks() ? 5 : chartLine + 3;
}

int CountChart::barsBottom() const {
    return height() - chartLine * (inputStrips(m_view.tools().calendars.current()) + 1) - 1;
}

std::vector<CountChart::Column> CountChart::columns() const {
    const ShownCalendar* calendar = m_view.tools().calendars.current();
    std::vector<Column> all;
    if (!calendar)
        return all;
    const BatchRange shown = m_view.cells().batchesInView(m_view.scrolled()).within(calendar->range);
    for (Batch batch = shown.first; batch <= shown.last; ++batch) {
        const auto [left, right] = m_view.cells().chartSpan(batch, m_view.scrolled());
        const double gap = right - left < 3 ? 0 : right - left < 16 ? 1 : 4;
        if (left >= CalendarLayout::gutter - 0.5)
            all.push_back(
                {batch, std::round(left), std::max(std::round(right) - std::round(left) - gap, 1.0)});
    }
    return all;
}

std::optional<Batch> CountChart::batchAt(double x) const {
    for (const Column& column : columns())
        if (x >= column.left && x < column.left + column.width + 1)
            return column.batch;
    return std::nullopt;
}

bool CountChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QStringList lines;
    if (const auto batch = batchAt(help->pos().x())) {
        const ShownCalendar& calendar = *m_view.tools().calendars.current();
        lines << Wording::title(calendar.timeline, *batch);
        if (const auto rows = calendar.cell(*batch).rows)
            lines << tr("%1: %2").arg(toQt(calendar.name), Wording::rows(*rows));
        for (const InputCounts& input : calendar.inputs)
            lines << tr("%1: %2").arg(toQt(input.name), Wording::rows(inputRows(calendar, input, *batch)));
        if (calendar.lookback.contains(*batch))
            lines << tr("It is within the lookback, so the next scheduled run builds it again.");
    }
    QToolTip::showText(help->globalPos(), plainTip(lines.join('\n')), this);
    return true;
}

void CountChart::mousePressEvent(QMouseEvent* event) {
    if (const auto batch = batchAt(event->position().x())) {
        m_view.tools().goTo({m_view.tools().calendars.current(), {*batch, *batch}});
        m_view.setFocus();
    }
}

void CountChart::wheelEvent(QWheelEvent* event) {
    QApplication::sendEvent(&m_view, event);
}

void CountChart::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::colors().surface);
    const std::vector<Column> shown = columns();
    if (shown.empty())
        return;
    const ShownCalendar& calendar = *m_view.tools().calendars.current();
    painter.setFont(cellFont(QFont::Normal));
    if (!m_view.cells().inBlocks())
        paintTicks(painter, calendar, shown);
    paintBars(painter, calendar, shown);
    paintInputs(painter, calendar, shown);
    paintLookback(painter, calendar, shown);
}

void CountChart::paintLabel(QPainter& painter, int top, const QString& text, const QColor& color) const {
    const QRect rect(theme::margin, top, CalendarLayout::gutter - theme::margin - 6, chartLine);
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideMiddle, rect.width()));
}

/// Under rows of cells the chart does not line up with them, and so names its own times.
void CountChart::paintTicks(QPainter& painter, const ShownCalendar& calendar,
                            const std::vector<Column>& shown) const {
    const Timeline& timeline = calendar.timeline;
    const bool each = timeline.grain != Grain::Hour && shown.front().width >= 40;
    const char* format = timeline.grain == Grain::Hour            ? "ddd d"
                         : each && timeline.grain == Grain::Month ? "MMM"
                                                                  : "yyyy";
    painter.setPen(theme::colors().faint);
    double free = 0;
    for (const Column& column : shown) {
        const CalendarLayout& cells = m_view.cells();
        const bool startsRow =
            &column == &shown.front() || cells.groupOf(column.batch) != cells.groupOf(column.batch - 1);
        if ((!each && !startsRow) || column.left < free)
            continue;
        const QString text = Wording::time(timeline.window(column.batch).start, timeline.zone, format);
        if (column.left + painter.fontMetrics().horizontalAdvance(text) < width())
            painter.drawText(QRectF(column.left, 1, 80, chartLine), Qt::AlignVCenter, text);
        free = column.left + painter.fontMetrics().horizontalAdvance(text) + theme::gap;
    }
}

void CountChart::paintBars(QPainter& painter, const ShownCalendar& calendar,
                           const std::vector<Column>& shown) const {
    const theme::Colors& colors = theme::colors();
    const BatchSet& picked = m_view.tools().picks.of(calendar.node);
    std::int64_t most = 0;
    for (const Column& column : shown)
        most = std::max(most, calendar.cell(column.batch).rows.value_or(0));
    paintLabel(painter, barsBottom() - 2 * chartLine + 2, tr("Rows"), colors.muted);
    paintLabel(painter, barsBottom() - chartLine + 1, tr("up to %1").arg(Wording::shortNumber(most)),
               colors.faint);

    const QColor usual = theme::blend(colors.surface, lookColor(Look::Filled), theme::isDark() ? 0.9 : 0.5);
    for (const Column& column : shown) {
        const Cell& cell = calendar.cell(column.batch);
        const Look look = lookOf(cell.state());
        const double share =
            static_cast<double>(cell.rows.value_or(0)) / static_cast<double>(std::max<std::int64_t>(most, 1));
        const double height = share > 0 || look == Look::Missing
                                  ? std::max(std::round(share * (barsBottom() - barsTop())), 2.0)
                                  : 1;
        if (picked.contains(column.batch))
            painter.fillRect(
                QRectF(column.left - 1, barsTop() - 3, column.width + 2, barsBottom() - barsTop() + 3),
                colors.selection);
        const QColor color = look >= Look::Stale ? lookColor(look) : share > 0 ? usual : colors.borderStrong;
        painter.fillRect(QRectF(column.left, barsBottom() - height, column.width, height), color);
    }
}

void CountChart::paintInputs(QPainter& painter, const ShownCalendar& calendar,
                             const std::vector<Column>& shown) const {
    const theme::Colors& colors = theme::colors();
    for (int strip = 0; strip < inputStrips(&calendar); ++strip) {
        const InputCounts& input = calendar.inputs[static_cast<std::size_t>(strip)];
        const int top = barsBottom() + 1 + strip * chartLine;
        paintLabel(painter, top, toQt(input.name), colors.muted);
        std::int64_t most = 1;
        for (const Column& column : shown)
            most = std::max(most, inputRows(calendar, input, column.batch));
        for (const Column& column : shown) {
            const double share =
                static_cast<double>(inputRows(calendar, input, column.batch)) / static_cast<double>(most);
            if (share > 0)
                painter.fillRect(QRectF(column.left, top + 4, column.width, 7),
                                 theme::blend(colors.surface, colors.muted, 0.2 + 0.5 * share));
            else
                painter.fillRect(QRectF(column.left, top + 7, column.width, 1), colors.border);
        }
    }
}

void CountChart::paintLookback(QPainter& painter, const ShownCalendar& calendar,
                               const std::vector<Column>& shown) const {
    const BatchRange within = calendar.lookback.within({shown.front().batch, shown.back().batch});
    if (within.empty())
        return;
    const Column& last = shown[static_cast<std::size_t>(within.last - shown.front().batch)];
    const double left = shown[static_cast<std::size_t>(within.first - shown.front().batch)].left;
    const QRectF span(QPointF(left, height() - chartLine + 1),
                      QPointF(last.left + last.width - 1, height() - chartLine + 6));
    painter.setPen(theme::colors().muted);
    painter.drawPolyline(QPolygonF({span.topLeft(), span.bottomLeft(), span.bottomRight(), span.topRight()}));
    const QString label = tr("lookback");
    const int needed = painter.fontMetrics().horizontalAdvance(label);
    const double x = span.right() + needed + 12 < width() ? span.right() + 6 : span.left() - needed - 6;
    painter.setPen(theme::colors().faint);
    painter.drawText(QRectF(x, height() - chartLine - 1, needed + 2, chartLine), Qt::AlignVCenter, label);
}

} // namespace daybook
