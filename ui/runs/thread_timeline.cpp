#include "ui/runs/thread_timeline.h"

#include "ui/bridge/strings.h"
#include "ui/calendar/cell_painter.h"
#include "ui/calendar/wording.h"
#include "ui/runs/run_outline.h"
#include "ui/theme/controls.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace daybook {
namespace {

constexpr int lanesTop = 24;
constexpr int lanesHeight = 48;

double lanePitch(std::size_t lanes) {
    return std::min(12.0, lanesHeight / static_cast<double>(std::max<std::size_t>(lanes, 1)));
}

} // namespace

ThreadTimeline::ThreadTimeline(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("The run's steps by thread"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setLog({});
}

void ThreadTimeline::setLog(std::shared_ptr<const RunLog> log) {
    m_log = std::move(log);
    m_lanes.clear();
    if (m_log) {
        m_span = {m_log->run.started,
                  std::max(m_log->run.finished.value_or(systemNow()), m_log->run.started + Duration(1))};
        for (const StepRecord& step : m_log->steps)
            m_lanes[step.thread];
        int lane = 0;
        for (auto& entry : m_lanes)
            entry.second = lane++;
    }
    setFixedHeight(lanesTop + 5 + qRound(lanePitch(m_lanes.size()) * static_cast<double>(m_lanes.size())));
    update();
}

void ThreadTimeline::setCurrent(JobId job, std::optional<StepNumber> step) {
    m_job = job;
    m_step = step;
    update();
}

TimeAxis ThreadTimeline::axis() const {
    return {m_span, theme::margin, std::max(width() - 2.0 * theme::margin, 1.0)};
}

QRectF ThreadTimeline::laneRect(int lane) const {
    const double pitch = lanePitch(m_lanes.size());
    return {axis().left, lanesTop + std::round(lane * pitch), axis().width,
            std::max(std::floor(pitch * 0.75), 1.0)};
}

QRectF ThreadTimeline::rectOf(const StepRecord& step) const {
    QRectF rect = laneRect(m_lanes.at(step.thread));
    rect.setLeft(std::round(axis().xOf(step.started)));
    const double right = axis().xOf(step.outcome == Outcome::Running ? m_span.end : step.started + step.took);
    rect.setWidth(std::max(std::round(right) - rect.left() - 1, isSuccess(step.outcome) ? 1.0 : 3.0));
    return rect;
}

const StepRecord* ThreadTimeline::stepAt(QPointF point) const {
    const StepRecord* found = nullptr;
    if (m_log)
        for (const StepRecord& step : m_log->steps)
            if (rectOf(step).adjusted(-1, -1, 1, 1).contains(point) && (!found || isSuccess(found->outcome)))
                found = &step;
    return found;
}

QColor ThreadTimeline::colorOf(const StepRecord& step) const {
    switch (outcomeTone(step.outcome)) {
    case theme::Tone::Danger: return lookColor(Look::Failed);
    case theme::Tone::Warning: return lookColor(Look::Missing);
    case theme::Tone::Accent: return lookColor(Look::Running);
    case theme::Tone::Neutral: return theme::colors().faint;
    default:
        return theme::blend(theme::colors().surface, lookColor(Look::Filled), step.job == m_job ? 1 : 0.45);
    }
}

bool ThreadTimeline::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const StepRecord* step = stepAt(help->pos())) {
        const JobRecord& job = *std::ranges::find(m_log->jobs, step->job, &JobRecord::id);
        text = tr("%1, %2\n%3 in %4")
                   .arg(toQt(job.name), toQt(rowName({&job, step})).left(120),
                        Wording::outcome(step->outcome), Wording::duration(step->took));
    }
    QToolTip::showText(help->globalPos(), plainTip(text), this);
    return true;
}

void ThreadTimeline::mousePressEvent(QMouseEvent* event) {
    if (const StepRecord* step = stepAt(event->position()))
        emit stepClicked(step->job, step->number);
}

void ThreadTimeline::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::colors().surface);
    if (!m_log)
        return;
    const QRect caption(theme::margin, 4, width() - 2 * theme::margin, lanesTop - 6);
    const QString threads = m_lanes.size() == 1 ? tr("1 thread") : tr("%1 threads").arg(m_lanes.size());
    painter.setFont(cellFont(QFont::Normal));
    painter.setPen(theme::colors().muted);
    painter.drawText(caption, Qt::AlignVCenter,
                     tr("Run %1, from the %2, on %3")
                         .arg(QString::number(m_log->run.id),
                              m_log->run.info.origin == "window" ? tr("window") : tr("command line"),
                              threads));
    painter.drawText(caption, Qt::AlignVCenter | Qt::AlignRight,
                     Wording::duration(m_span.end - m_span.start));
    for (int lane = 0; lane < std::ssize(m_lanes); ++lane)
        painter.fillRect(laneRect(lane), theme::blend(theme::colors().surface, theme::colors().hover, 0.7));

    std::vector<double> painted(m_lanes.size(), -1); // steps that share a pixel are painted once
    for (const StepRecord& step : m_log->steps) {
        const QRectF bar = rectOf(step);
        double& reached = painted[static_cast<std::size_t>(m_lanes.at(step.thread))];
        if (isSuccess(step.outcome) && std::exchange(reached, bar.right()) < bar.right())
            painter.fillRect(bar, colorOf(step));
    }
    for (const StepRecord& step : m_log->steps)
        if (!isSuccess(step.outcome))
            painter.fillRect(rectOf(step), colorOf(step));
    if (const auto current = std::ranges::find(m_log->steps, m_step.value_or(0), &StepRecord::number);
        current != m_log->steps.end()) {
        painter.setPen(theme::colors().text);
        painter.drawRect(rectOf(*current).adjusted(-1, -1, 0, 0));
    }
}

} // namespace daybook
