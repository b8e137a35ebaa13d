#include "ui/overview/overview_view.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/cell_painter.h"
#include "ui/calendar/strip.h"
#include "ui/calendar/wording.h"
#include "ui/theme/chip.h"
#include "ui/theme/controls.h"

#include <QPainter>
#include <QWheelEvent>

namespace daybook {
namespace {

constexpr int namesWidth = 232;
constexpr int axisHeight = 26;
constexpr int stripPitch = 30;
constexpr int stripHeight = 16;
constexpr int barWidth = 11;

QString tickText(Instant time, Grain grain, const TimeZone& zone) {
    if (grain == Grain::Hour && Wording::time(time, zone, "HH") != "00")
        return Wording::time(time, zone, "HH:mm");
    if (grain <= Grain::Day)
        return Wording::time(time, zone, "d MMM");
    return Wording::time(time, zone, grain == Grain::Month ? "MMM yyyy" : "yyyy");
}

} // namespace

OverviewView::OverviewView(BatchTools& tools)
    : BatchCanvas(tools), m_rows(new QScrollBar(Qt::Vertical, this)) {
    setObjectName("overviewView");
    setAccessibleName(tr("Overview"));
    m_rows->setSingleStep(stripPitch);
    m_rows->setCursor(Qt::ArrowCursor);
    connect(m_rows, &QScrollBar::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&tools.calendars, &Calendars::changed, this, &OverviewView::fitScrollBar);
}

const std::vector<ShownCalendar>& OverviewView::calendars() const {
    return tools().calendars.all();
}

Window OverviewView::bounds() const {
    // A month's or a year's last batch ends far ahead, and would leave the finer strips short of the edge.
    std::optional<Window> all;
    Grain finest = Grain::Year;
    for (const ShownCalendar& calendar : calendars())
        finest = std::min(finest, std::max(calendar.timeline.grain, Grain::Day));
    for (const ShownCalendar& calendar : calendars()) {
        if (calendar.range.empty())
            continue;
        Window own = calendar.timeline.window(calendar.range);
        if (calendar.timeline.grain > finest)
            own.end = calendar.timeline.window(calendar.range.last).start + std::chrono::days(1);
        all = all ? Window{std::min(all->start, own.start), std::max(all->end, own.end)} : own;
    }
    return all.value_or(Timeline().window(0));
}

TimeAxis OverviewView::axis() const {
    const Window all = bounds();
    const double room = std::max(width() - namesWidth - barWidth - 6, 1);
    return TimeAxis{m_window.value_or(all), namesWidth, room}.keptWithin(all);
}

void OverviewView::showLast(std::optional<Duration> length) {
    const Instant end = bounds().end;
    m_window = length ? std::optional(Window{end - *length, end}) : std::nullopt;
    update();
}

void OverviewView::showAxis(const TimeAxis& axis) {
    m_window = axis.keptWithin(bounds()).window;
    update();
}

void OverviewView::fitScrollBar() {
    const int room = height() - axisHeight;
    m_rows->setGeometry(width() - barWidth, axisHeight, barWidth, room);
    m_rows->setPageStep(room);
    m_rows->setRange(0, std::max(static_cast<int>(calendars().size()) * stripPitch + 4 - room, 0));
    m_rows->setVisible(m_rows->maximum() > 0);
}

int OverviewView::rowAt(int y) const {
    return std::max(y - axisHeight + m_rows->value(), 0) / stripPitch;
}

const ShownCalendar* OverviewView::calendarAt(int y) const {
    const auto row = static_cast<std::size_t>(rowAt(y));
    return y >= axisHeight && row < calendars().size() ? &calendars()[row] : nullptr;
}

int OverviewView::rowOf(const ShownCalendar& calendar) const {
    return static_cast<int>(&calendar - calendars().data());
}

QRect OverviewView::rowRect(int row) const {
    return {0, axisHeight + row * stripPitch - m_rows->value(), width(), stripPitch};
}

QRectF OverviewView::spanRect(const TimeAxis& shown, const ShownCalendar& calendar,
                              BatchRange batches) const {
    const Window window = calendar.timeline.window(batches);
    const auto xOf = [&](Instant time) {
        return std::round(std::clamp(shown.xOf(time), -40.0, width() + 40.0));
    };
    const double left = xOf(window.start);
    const double span = xOf(window.end) - left;
    const double margin = span >= 8 ? 1 : std::min((span - 4) / 2, 0.0);
    return {left + margin, rowRect(rowOf(calendar)).top() + (stripPitch - stripHeight) / 2.0,
            span - 2 * margin, stripHeight};
}

QRect OverviewView::rectOf(const ShownCalendar& calendar, Batch batch) const {
    return spanRect(axis(), calendar, {batch, batch}).toRect();
}

std::optional<Spot> OverviewView::spotAt(QPoint point) const {
    const ShownCalendar* calendar = calendarAt(point.y());
    const TimeAxis shown = axis();
    if (!calendar || point.x() < shown.left || point.x() > shown.left + shown.width)
        return std::nullopt;
    // A gap that is painted wider than it is takes the clicks that land on it.
    const auto batchAt = [&](double x) { return calendar->timeline.batchAt(shown.timeAt(x)); };
    Batch batch = batchAt(point.x() + 0.5);
    const BatchRange near =
        BatchRange{batchAt(point.x() - 2), batchAt(point.x() + 3)}.within(calendar->range);
    if (!near.empty() && spanRect(shown, *calendar, {batch, batch}).width() <= 4) {
        const Batch worst = calendar->worstOf(near);
        if (calendar->gaps.contains(worst) || calendar->failed.contains(worst))
            batch = worst;
    }
    return calendar->range.contains(batch) ? std::optional(Spot{calendar, {batch, batch}}) : std::nullopt;
}

std::optional<Spot> OverviewView::spotNear(QPoint point) const {
    if (calendars().empty())
        return std::nullopt;
    const ShownCalendar& calendar =
        calendars()[std::min(static_cast<std::size_t>(rowAt(point.y())), calendars().size() - 1)];
    const TimeAxis shown = axis();
    const Batch batch = calendar.timeline.batchAt(
        shown.timeAt(std::clamp<double>(point.x(), shown.left, shown.left + shown.width)));
    return Spot{&calendar, {batch, batch}};
}

Spot OverviewView::spotAfterKey(const ShownCalendar& calendar, Batch from, int key) const {
    const int way = key == Qt::Key_Up || key == Qt::Key_PageUp ? -1 : 1;
    const int rows =
        key == Qt::Key_Up || key == Qt::Key_Down ? 1 : std::max(m_rows->pageStep() / stripPitch, 1);
    const int row = std::clamp(rowOf(calendar) + way * rows, 0, static_cast<int>(calendars().size()) - 1);
    const ShownCalendar& next = calendars()[static_cast<std::size_t>(row)];
    return {&next, {next.timeline.batchAt(calendar.timeline.window(from).start)}};
}

void OverviewView::reveal(const ShownCalendar& calendar, Batch batch) {
    const int top = rowOf(calendar) * stripPitch;
    m_rows->setValue(std::min(std::max(m_rows->value(), top + stripPitch - m_rows->pageStep()), top));
    const TimeAxis shown = axis();
    const Window window = calendar.timeline.window(batch);
    if (!shown.window.overlaps(window))
        showAxis(shown.panned(shown.xOf(window.start) - shown.left - shown.width / 2));
}

void OverviewView::scrollToward(QPoint point) {
    m_rows->setValue(m_rows->value() +
                     (point.y() - std::clamp(point.y(), axisHeight, std::max(height(), axisHeight))) / 2);
    if (const int past = point.x() - std::clamp(point.x(), namesWidth, std::max(width(), namesWidth));
        past != 0 && m_window)
        showAxis(axis().panned(past / 2.0));
}

void OverviewView::resizeEvent(QResizeEvent*) {
    fitScrollBar();
}

void OverviewView::wheelEvent(QWheelEvent* event) {
    const QPoint turned = event->pixelDelta().isNull() ? event->angleDelta() / 2 : event->pixelDelta();
    if (event->modifiers() & Qt::ControlModifier)
        showAxis(
            axis().zoomed(std::pow(0.995, turned.y()), std::max<double>(event->position().x(), namesWidth)));
    else if (std::abs(turned.x()) > std::abs(turned.y()))
        showAxis(axis().panned(-turned.x()));
    else if (event->modifiers() & Qt::ShiftModifier || m_rows->maximum() == 0)
        showAxis(axis().panned(-turned.y()));
    else
        m_rows->setValue(m_rows->value() - turned.y());
}

void OverviewView::keyPressEvent(QKeyEvent* event) {
    const bool closer = event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal;
    if (!closer && event->key() != Qt::Key_Minus)
        return BatchCanvas::keyPressEvent(event);
    const TimeAxis shown = axis();
    const ShownCalendar* calendar = tools().calendars.current();
    const std::optional<Batch> batch = tools().bridge.chosenBatch();
    const double x =
        calendar && batch ? shown.xOf(calendar->timeline.window(*batch).start) : shown.left + shown.width;
    showAxis(shown.zoomed(closer ? 0.5 : 2, std::clamp(x, shown.left, shown.left + shown.width)));
}

void OverviewView::mousePressEvent(QMouseEvent* event) {
    if (const ShownCalendar* calendar = calendarAt(event->pos().y());
        calendar && event->pos().x() < namesWidth)
        tools().bridge.setCurrentModel(calendar->node);
    else
        BatchCanvas::mousePressEvent(event);
}

void OverviewView::mouseDoubleClickEvent(QMouseEvent* event) {
    const ShownCalendar* calendar = calendarAt(event->pos().y());
    if (!calendar || event->modifiers() != Qt::NoModifier)
        return mousePressEvent(event);
    tools().bridge.requestModel(std::string(calendar->node));
    tools().bridge.requestPanel(Panel::Calendar);
    emit tools().chose();
}

void OverviewView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::colors().surface);
    if (calendars().empty())
        return;
    const TimeAxis shown = axis();
    const int last = std::min(rowAt(height()), static_cast<int>(calendars().size()) - 1);
    const auto inView = std::span(calendars())
                            .first(static_cast<std::size_t>(last) + 1)
                            .subspan(static_cast<std::size_t>(std::min(rowAt(axisHeight), last)));
    painter.setClipRect(0, axisHeight, width(), height());
    for (const ShownCalendar& calendar : inView)
        paintName(painter, calendar);
    painter.setClipping(false);
    paintAxis(painter, shown);
    painter.setClipRect(QRectF(shown.left - 3, axisHeight, shown.width + 7, height()));
    for (const ShownCalendar& calendar : inView)
        paintBatches(painter, shown, calendar);
}

void OverviewView::paintAxis(QPainter& painter, const TimeAxis& shown) const {
    const ShownCalendar* current = tools().calendars.current();
    const TimeZone& zone = (current ? *current : calendars().front()).timeline.zone;
    const TimeAxis::Ticks ticks = shown.ticks(zone, 76);
    const int bottom = std::min(rowRect(static_cast<int>(calendars().size())).top(), height());
    painter.setFont(cellFont(QFont::Normal));
    painter.setPen(theme::colors().faint);
    painter.drawText(QRect(theme::margin, 4, namesWidth, axisHeight - 4), Qt::AlignVCenter,
                     toQt(zone.name()));
    painter.setPen(theme::colors().muted);
    for (const Instant time : ticks.times) {
        const int x = qRound(shown.xOf(time));
        const QString text = tickText(time, ticks.grain, zone);
        painter.fillRect(x, 9, 1, bottom - 9, theme::colors().border);
        if (x + 5 + painter.fontMetrics().horizontalAdvance(text) < width())
            painter.drawText(QRect(x + 5, 4, 100, axisHeight - 4), Qt::AlignVCenter, text);
    }
}

void OverviewView::paintName(QPainter& painter, const ShownCalendar& calendar) const {
    const theme::Colors& colors = theme::colors();
    const QRect row = rowRect(rowOf(calendar));
    const bool current = calendar.node == tools().bridge.currentModel();
    if (current || (pointer() && row.contains(*pointer())))
        painter.fillRect(row, theme::blend(colors.surface, current ? colors.selection : colors.hover, 0.55));
    QRect room(theme::margin, row.top(), namesWidth - 2 * theme::margin, row.height());
    if (const std::int64_t trouble = calendar.gaps.empty() ? calendar.failed.size() : calendar.gaps.size();
        trouble > 0) {
        const QString text = calendar.gaps.empty() ? tr("%1 failed").arg(Wording::shortNumber(trouble))
                                                   : Wording::gaps(trouble);
        QRect chip({}, Chip::sizeFor(text));
        chip.moveCenter(room.center());
        chip.moveRight(room.right());
        Chip::paint(painter, chip, text, calendar.gaps.empty() ? theme::Tone::Danger : theme::Tone::Warning);
        room.setRight(chip.left() - 6);
    }
    painter.setFont(theme::font(theme::Font::Body));
    painter.setPen(calendar.error ? colors.danger : colors.text);
    painter.drawText(room, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(toQt(calendar.name), Qt::ElideMiddle, room.width()));
}

void OverviewView::paintBatches(QPainter& painter, const TimeAxis& shown,
                                const ShownCalendar& calendar) const {
    const double top = rowRect(rowOf(calendar)).top() + (stripPitch - stripHeight) / 2.0;
    paintStrip(painter, shown, top, stripHeight, calendar);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const auto ring = [&](const QRectF& rect, const QColor& color, Qt::PenStyle style = Qt::SolidLine) {
        paintRing(painter, rect.adjusted(-0.5, -1, 0.5, 1), color, style);
    };
    if (const auto hovered =
            pointer() && calendarAt(pointer()->y()) == &calendar ? spotAt(*pointer()) : std::nullopt)
        ring(spanRect(shown, calendar, hovered->batches), theme::colors().faint);
    const BatchSet picked = tools().picks.of(calendar.node).within(calendar.timeline.covering(shown.window));
    QRectF joined;
    for (const BatchRange& range : picked.ranges()) { // rings that would overlap become one
        const QRectF next = spanRect(shown, calendar, range);
        if (joined.isValid() && next.left() > joined.right() + 4)
            ring(std::exchange(joined, {}), theme::colors().text);
        joined |= next;
    }
    if (joined.isValid())
        ring(joined, theme::colors().text);
    const std::optional<Batch> chosen = tools().bridge.chosenBatch();
    if (chosen && calendar.node == tools().bridge.currentModel() && !picked.contains(*chosen))
        ring(spanRect(shown, calendar, {*chosen, *chosen}), theme::colors().text, Qt::DotLine);
    painter.restore();
}

} // namespace daybook
