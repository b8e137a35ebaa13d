#include "ui/calendar/batch_canvas.h"

#include "ui/backfill/batch_tools.h"
#include "ui/calendar/accessible_cells.h"
#include "ui/calendar/wording.h"
#include "ui/theme/controls.h"

#include <QApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QToolTip>

namespace daybook {

BatchCanvas::BatchCanvas(BatchTools& tools) : m_tools(tools) {
    installAccessibleCells();
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    addActions(tools.actions.all());
    m_dragging.setInterval(std::chrono::milliseconds(30));
    connect(&m_dragging, &QTimer::timeout, this, [this] {
        scrollToward(*m_pointer);
        drag();
    });
    connect(&tools.picks, &Picks::changed, this, qOverload<>(&QWidget::update));
    connect(&tools.calendars, &Calendars::changed, this, qOverload<>(&QWidget::update));
    connect(&tools.bridge, &Bridge::currentModelChanged, this, qOverload<>(&QWidget::update));
    connect(&tools.bridge, &Bridge::chosenBatchChanged, this, &BatchCanvas::followCursor);
    connect(&tools, &BatchTools::chose, this, &BatchCanvas::followCursor);
}

QString BatchCanvas::describe(const ShownCalendar& calendar, Batch batch) {
    const Cell& cell = calendar.cell(batch);
    QStringList lines{
        tr("%1: %2").arg(Wording::title(calendar.timeline, batch), Wording::state(cell.state())),
        toQt(calendar.explain(batch))};
    if (calendar.running.contains(batch) || calendar.queued.contains(batch))
        lines << (calendar.running.contains(batch) ? tr("It is running.") : tr("It is queued."));
    else if (cell.lastAttempt)
        lines << tr("Last attempt: %1").arg(Wording::outcome(*cell.lastAttempt));
    return lines.join('\n');
}

void BatchCanvas::followCursor() {
    const ShownCalendar* calendar = m_tools.calendars.current();
    const std::optional<Batch> batch = m_tools.bridge.chosenBatch();
    if (calendar && batch && calendar->range.contains(*batch)) {
        if (!m_pressed)
            reveal(*calendar, *batch);
        if (hasFocus())
            announceCell(this, *batch - calendar->range.first);
    }
    update();
}

bool BatchCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<Spot> spot = spotAt(help->pos());
    if (spot && spot->batches.size() == 1)
        QToolTip::showText(help->globalPos(), plainTip(describe(*spot->calendar, spot->batches.first)), this,
                           rectOf(*spot->calendar, spot->batches.first) + QMargins(2, 2, 2, 2));
    else
        QToolTip::hideText();
    return true;
}

void BatchCanvas::mousePressEvent(QMouseEvent* event) {
    const std::optional<Spot> spot = spotAt(event->pos());
    if (!spot)
        return;
    const bool selected = m_tools.picks.of(spot->calendar->node).contains(spot->batches.first);
    if (event->button() != Qt::LeftButton && (event->button() != Qt::RightButton || selected))
        return;
    m_pressed = event->button() == Qt::LeftButton;
    m_pressedAt = event->pos();
    if (event->modifiers() & Qt::ShiftModifier)
        m_tools.extendTo(*spot);
    else if (event->modifiers() & Qt::ControlModifier)
        m_tools.picks.toggle(*spot);
    else
        m_tools.picks.select(*spot);
    m_tools.choose(*spot->calendar, spot->batches.first);
}

void BatchCanvas::mouseMoveEvent(QMouseEvent* event) {
    m_pointer = event->pos();
    if (m_pressed && !m_dragging.isActive() &&
        (event->pos() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance() / 2)
        m_dragging.start();
    if (m_dragging.isActive())
        drag();
    setCursor(spotAt(event->pos()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void BatchCanvas::drag() {
    if (const std::optional<Spot> spot = spotNear(*m_pointer))
        m_tools.picks.extendTo(*spot);
}

void BatchCanvas::mouseReleaseEvent(QMouseEvent*) {
    m_pressed = false;
    m_dragging.stop();
}

void BatchCanvas::leaveEvent(QEvent*) {
    m_dragging.stop();
    m_pointer.reset();
    update();
}

void BatchCanvas::keyPressEvent(QKeyEvent* event) {
    const ShownCalendar* calendar = m_tools.calendars.current();
    if (!calendar && !m_tools.calendars.all().empty())
        calendar = &m_tools.calendars.all().front();
    if (!calendar || calendar->range.empty())
        return QWidget::keyPressEvent(event);
    const Batch at = std::clamp(m_tools.bridge.chosenBatch().value_or(calendar->range.last),
                                calendar->range.first, calendar->range.last);
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
    case Qt::Key_Home:
    case Qt::Key_End: return moveCursor(*calendar, at, *event);
    case Qt::Key_Space: m_tools.picks.toggle({calendar, {at, at}}); return m_tools.choose(*calendar, at);
    case Qt::Key_Escape: m_tools.picks.set({}); return m_tools.bridge.setChosenBatch({});
    default: break;
    }
    if (event->matches(QKeySequence::SelectAll))
        return m_tools.picks.select({calendar, calendar->range});
    QWidget::keyPressEvent(event);
}

void BatchCanvas::moveCursor(const ShownCalendar& calendar, Batch from, const QKeyEvent& event) {
    const std::map<int, Batch> along{{Qt::Key_Left, from - 1},
                                     {Qt::Key_Right, from + 1},
                                     {Qt::Key_Home, calendar.range.first},
                                     {Qt::Key_End, calendar.range.last}};
    const auto found = along.find(event.key());
    Spot to =
        found != along.end() ? Spot{&calendar, {found->second}} : spotAfterKey(calendar, from, event.key());
    if (to.calendar->range.empty())
        return;
    const Batch batch = std::clamp(to.batches.first, to.calendar->range.first, to.calendar->range.last);
    to.batches = {batch, batch};
    if (event.modifiers() & Qt::ShiftModifier)
        m_tools.extendTo(to);
    else if (!(event.modifiers() & Qt::ControlModifier))
        m_tools.picks.select(to);
    m_tools.choose(*to.calendar, batch);
}

void BatchCanvas::contextMenuEvent(QContextMenuEvent* event) {
    const BatchActions& actions = m_tools.actions;
    QMenu menu(this);
    menu.addActions({actions.backfill, actions.plan});
    menu.addSeparator();
    menu.addActions({actions.selectMissing, actions.nextGap, actions.previousGap, actions.recount});
    menu.exec(event->globalPos());
}

} // namespace daybook
