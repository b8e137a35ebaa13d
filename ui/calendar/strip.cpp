#include "ui/calendar/strip.h"

#include "ui/calendar/cell_painter.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace daybook {
namespace {

constexpr double narrowestGap = 4;
constexpr double narrowestCell = 8;

bool standsOut(Look look) {
    return look >= Look::Stale;
}

void addActivity(std::vector<StripRun>& runs, const ShownCalendar& calendar, const TimeAxis& axis,
                 Look look) {
    const BatchSet& batches = look == Look::Queued ? calendar.queued : calendar.running;
    const BatchSet shown = batches.within(calendar.timeline.covering(axis.window));
    for (const BatchRange& range : shown.ranges()) {
        const Window window = calendar.timeline.window(range);
        runs.push_back({axis.xOf(window.start), axis.xOf(window.end), look});
    }
}

void paintRun(QPainter& painter, const StripRun& run, double top, double height) {
    const double margin = standsOut(run.look) ? 0 : std::round(height * 0.18);
    const QRectF rect(run.left, top + margin, run.right - run.left, height - 2 * margin);
    const QRectF upper(rect.topLeft(), QSizeF(rect.width(), std::round(rect.height() / 2)));
    const QRectF core = rect.adjusted(1.5, 2, -1.5, -2);
    const QColor color = lookColor(run.look);
    switch (run.look) {
    case Look::Unknown: painter.fillRect(rect, QBrush(color, Qt::BDiagPattern)); break;
    case Look::Queued: painter.fillRect(rect, theme::blend(theme::colors().surface, color, 0.5)); break;
    case Look::Outdated:
        painter.fillRect(rect, lookColor(Look::Filled));
        painter.fillRect(QRectF(rect.topLeft(), QSizeF(rect.width(), 2)), color);
        break;
    default: painter.fillRect(rect, color);
    }
    if (run.look == Look::Stale)
        painter.fillRect(upper, lookColor(Look::Filled));
    if (run.look == Look::Missing && core.width() >= 2)
        painter.fillRect(core, theme::blend(theme::colors().surface, color, 0.1));
}

void paintBand(QPainter& painter, const TimeAxis& axis, double top, double height,
               const ShownCalendar& calendar) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const StripRun& run : stripRuns(calendar, axis))
        paintRun(painter, run, top, height);
}

} // namespace

std::vector<StripRun> stripRuns(const ShownCalendar& calendar, const TimeAxis& axis) {
    const BatchRange shown = calendar.timeline.covering(axis.window).within(calendar.range);
    std::vector<StripRun> runs;
    if (shown.empty())
        return runs;
    const Window window = calendar.timeline.window(shown);
    const double left = axis.xOf(window.start);
    const double each = (axis.xOf(window.end) - left) / static_cast<double>(shown.size());
    const auto together = static_cast<Batch>(std::ceil(1 / each));
    for (Batch batch = shown.first; batch <= shown.last; batch += together) {
        const Batch last = std::min(batch + together - 1, shown.last);
        const Look look = calendar.looks[calendar.placeOf(calendar.worstOf({batch, last}))];
        const double right = std::round(left + each * static_cast<double>(last + 1 - shown.first));
        if (runs.empty() || runs.back().look != look)
            runs.push_back({runs.empty() ? std::round(left) : runs.back().right, right, look});
        runs.back().right = right;
    }
    addActivity(runs, calendar, axis, Look::Queued);
    addActivity(runs, calendar, axis, Look::Running);
    for (StripRun& run : runs)
        if (run.look >= Look::Outdated && run.right - run.left < narrowestGap) {
            run.left = std::min(std::round((run.left + run.right - narrowestGap) / 2),
                                axis.left + axis.width - narrowestGap);
            run.left = std::max(run.left, axis.left);
            run.right = run.left + narrowestGap;
        }
    std::ranges::sort(runs, {}, &StripRun::look);
    return runs;
}

void paintStrip(QPainter& painter, const TimeAxis& axis, double top, double height,
                const ShownCalendar& calendar) {
    const BatchRange shown = calendar.timeline.covering(axis.window).within(calendar.range);
    const auto xOf = [&](Batch batch) { return axis.xOf(calendar.timeline.window(batch).start); };
    painter.save();
    if (xOf(shown.last + 1) - xOf(shown.first) < narrowestCell * static_cast<double>(shown.size())) {
        paintBand(painter, axis, top, height, calendar);
    } else {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(cellFont());
        for (Batch batch = shown.last; batch >= shown.first; --batch) { // a badge lies over the next cell
            const double left = std::round(std::max(xOf(batch), axis.left - 20));
            const double right = std::round(std::min(xOf(batch + 1), axis.left + axis.width + 20));
            paintCell(painter, {left + 1, top, right - left - 2, height}, faceOf(calendar, batch));
        }
    }
    painter.restore();
}

void paintWholeStrip(QPainter& painter, const QRectF& rect, const ShownCalendar& calendar) {
    if (calendar.range.empty())
        return;
    painter.save();
    paintBand(painter, {calendar.timeline.window(calendar.range), rect.left(), rect.width()}, rect.top(),
              rect.height(), calendar);
    painter.restore();
}

} // namespace daybook
