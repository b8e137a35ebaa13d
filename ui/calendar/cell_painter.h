#pragma once

#include "ui/calendar/shown_calendar.h"

#include <QColor>
#include <QFont>
#include <QRectF>

class QPainter;

namespace daybook {

/// They stay apart under three kinds of colour blindness, and each has a shape as well.
QColor lookColor(Look look);

struct CellFace {
    Look look = Look::Filled;
    std::optional<Outcome> badge; ///< A last attempt that did not succeed.
    bool open = false;
    QString label;
};

CellFace faceOf(const ShownCalendar& calendar, Batch batch);

/// The small type of cells and axes.
QFont cellFont(QFont::Weight weight = QFont::Medium);

/// The painter must be antialiased. Labels are in its font. A badge reaches a little beyond the rectangle.
void paintCell(QPainter& painter, const QRectF& rect, const CellFace& face);

void paintBadge(QPainter& painter, QPointF centre, Outcome outcome);

/// The mark of the pointer, or dotted, of the keyboard's place. It is drawn just outside the rectangle.
void paintRing(QPainter& painter, const QRectF& rect, const QColor& color,
               Qt::PenStyle style = Qt::SolidLine);

} // namespace daybook
