#pragma once

#include "ui/calendar/shown_calendar.h"
#include "ui/calendar/time_axis.h"

#include <QRectF>

class QPainter;

namespace daybook {

/// Neighbouring pixels of one look.
struct StripRun {
    double left = 0;
    double right = 0;
    Look look = Look::Filled;
};

/// The strip where batches are too narrow for shapes, in the order of painting. A gap is widened to stay in
/// sight.
std::vector<StripRun> stripRuns(const ShownCalendar& calendar, const TimeAxis& axis);

/// Batches as cells where they are wide enough, and else as a band from which the gaps stand out.
void paintStrip(QPainter& painter, const TimeAxis& axis, double top, double height,
                const ShownCalendar& calendar);

/// The whole calendar as a band, so that no gap is left out.
void paintWholeStrip(QPainter& painter, const QRectF& rect, const ShownCalendar& calendar);

} // namespace daybook
