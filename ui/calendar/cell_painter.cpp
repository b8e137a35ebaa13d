#include "ui/calendar/cell_painter.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QPixmapCache>

namespace daybook {
namespace {

const QColor darkInk(0x1C2029);

double cornerRadius(const QRectF& rect) {
    return std::clamp(std::min(rect.width(), rect.height()) / 4.5, 1.5, 5.0);
}

QRectF inset(const QRectF& rect, double by) {
    return rect.adjusted(by, by, -by, -by);
}

void fillRounded(QPainter& painter, const QRectF& rect, const QBrush& brush) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(brush);
    painter.drawRoundedRect(rect, cornerRadius(rect), cornerRadius(rect));
}

void strokeInside(QPainter& painter, const QRectF& rect, const QPen& pen) {
    const double radius = cornerRadius(rect) - pen.widthF() / 2;
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(inset(rect, pen.widthF() / 2), radius, radius);
}

/// Orange and sky are too light to stand on white alone.
void outlineOnLight(QPainter& painter, const QRectF& rect, Look look) {
    if (!theme::isDark())
        strokeInside(painter, rect, QPen(lookColor(look).darker(128), 1));
}

void fillWedge(QPainter& painter, const QRectF& rect, const QPolygonF& wedge) {
    QPainterPath cell;
    cell.addRoundedRect(rect, cornerRadius(rect), cornerRadius(rect));
    QPainterPath cut;
    cut.addPolygon(wedge);
    painter.fillPath(cell.intersected(cut), lookColor(Look::Missing));
}

QPolygonF wedgeOf(const QRectF& cell, Look look) {
    const double corner = std::min({cell.width() * 0.8, cell.height() * 0.55, 13.0});
    if (look == Look::Outdated)
        return QPolygonF({cell.topLeft(), {corner, 0}, {0, corner}});
    if (cell.width() > 4 * cell.height()) // along a time axis, a diagonal would seem to part two times
        return cell.adjusted(0, cell.height() / 2, 0, 0);
    const double lean = std::min(cell.width() / 2, cell.height() * 0.8);
    const double middle = cell.center().x();
    return QPolygonF(
        {{middle + lean, 0}, cell.topRight(), cell.bottomRight(), {middle - lean, cell.height()}});
}

/// Wedges are dear to cut, and a view has few sizes of cell.
void paintWithWedge(QPainter& painter, const QRectF& rect, Look look) {
    const qreal ratio = painter.device()->devicePixelRatioF();
    const QSize pixels = (rect.size() * ratio).toSize();
    const QString key = QString("daybook-cell-%1-%2x%3@%4")
                            .arg(int(look))
                            .arg(pixels.width())
                            .arg(pixels.height())
                            .arg(ratio);
    QPixmap picture;
    if (!QPixmapCache::find(key, &picture)) {
        picture = QPixmap(pixels);
        picture.setDevicePixelRatio(ratio);
        picture.fill(Qt::transparent);
        QPainter own(&picture);
        own.setRenderHint(QPainter::Antialiasing);
        const QRectF cell({}, rect.size());
        fillRounded(own, cell, lookColor(Look::Filled));
        fillWedge(own, cell, wedgeOf(cell, look));
        own.end();
        QPixmapCache::insert(key, picture);
    }
    painter.drawPixmap(rect.topLeft(), picture);
}

void paintActivity(QPainter& painter, const QRectF& rect, Look look) {
    const bool running = look == Look::Running;
    fillRounded(painter, rect,
                running ? lookColor(look) : theme::blend(theme::colors().surface, lookColor(look), 0.3));
    outlineOnLight(painter, rect, look);
    const double radius = std::min({rect.width() / 2 - 2.5, rect.height() / 2 - 2.5, 5.5});
    if (radius < 2.5)
        return;
    const QPointF centre = rect.center();
    const QRectF dial(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(
        QPen(running ? darkInk : theme::colors().text, running ? 1.6 : 1.1, Qt::SolidLine, Qt::RoundCap));
    if (running) {
        const auto turn =
            static_cast<int>(systemNow().time_since_epoch() / std::chrono::milliseconds(3) % 360);
        painter.drawArc(dial, -turn * 16, 270 * 16);
    } else {
        painter.drawEllipse(dial);
        painter.drawPolyline(QPolygonF(
            {centre - QPointF(0, radius * 0.55), centre, centre + QPointF(radius * 0.45, radius * 0.25)}));
    }
}

void paintDash(QPainter& painter, const QRectF& rect, bool underLabel) {
    const double half = std::min(rect.width() / 4, 3.5);
    const double y = underLabel ? std::min(rect.center().y() + 9, rect.bottom() - 3.5) : rect.center().y();
    painter.setPen(QPen(theme::blend(lookColor(Look::Empty), theme::colors().faint, 0.55), 1.4, Qt::SolidLine,
                        Qt::RoundCap));
    painter.drawLine(QPointF(rect.center().x() - half, y), QPointF(rect.center().x() + half, y));
}

/// Gives the colour of the label.
QColor paintGround(QPainter& painter, const QRectF& rect, const CellFace& face) {
    const theme::Colors& colors = theme::colors();
    switch (face.look) {
    case Look::Missing:
        fillRounded(painter, rect, theme::blend(colors.surface, lookColor(face.look), 0.1));
        strokeInside(painter, rect,
                     QPen(lookColor(face.look), std::min(rect.width(), rect.height()) < 14 ? 2 : 2.5));
        outlineOnLight(painter, rect, face.look);
        return colors.text;
    case Look::Stale:
    case Look::Outdated: paintWithWedge(painter, rect, face.look); return Qt::white;
    case Look::Empty:
        fillRounded(painter, rect, theme::blend(colors.surface, lookColor(face.look), 0.42));
        paintDash(painter, rect, !face.label.isEmpty());
        return colors.muted;
    case Look::Unknown: strokeInside(painter, rect, QPen(colors.borderStrong, 1)); return colors.faint;
    case Look::Queued:
    case Look::Running: paintActivity(painter, rect, face.look); return Qt::transparent;
    default: fillRounded(painter, rect, lookColor(face.look)); return Qt::white;
    }
}

void paintLabel(QPainter& painter, const QRectF& rect, const CellFace& face, const QColor& color) {
    QString label = face.label;
    if (face.look == Look::Unknown && rect.width() >= 9)
        label = rect.width() < 48 ? "?" : (label + " ?").trimmed();
    if (label.isEmpty())
        return;
    if (face.look == Look::Stale) {
        painter.setPen(QColor(0, 30, 60, 150));
        for (const QPointF shift : {QPointF(0.7, 0.7), QPointF(0.7, 0), QPointF(0, 0.7)})
            painter.drawText(rect.translated(shift), Qt::AlignCenter, label);
    }
    painter.setPen(color);
    painter.drawText(face.look == Look::Empty ? rect.translated(0, -1.5) : rect, Qt::AlignCenter, label);
}

/// Three dots: more is still to come.
void paintOpenMark(QPainter& painter, const QRectF& rect, const CellFace& face, const QColor& color) {
    if (rect.width() < 14)
        return;
    const bool centred = face.label.isEmpty() && face.look != Look::Unknown;
    const double y =
        centred ? rect.center().y()
                : std::min(rect.center().y() + 10, rect.bottom() - (face.look == Look::Missing ? 4 : 3));
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    for (const double dx : {-3.5, 0.0, 3.5})
        painter.drawEllipse(QPointF(rect.center().x() + dx, y), 1, 1);
}

} // namespace

QColor lookColor(Look look) {
    switch (look) {
    case Look::Filled: return {0x0072B2};
    case Look::Missing:
    case Look::Stale:
    case Look::Outdated: return {theme::amber};
    case Look::Empty: return {theme::isDark() ? 0x43464FU : 0xD9D9D9U};
    case Look::Failed: return {theme::isDark() ? 0xD4430FU : 0xA32E00U};
    case Look::Queued:
    case Look::Running: return {0x56B4E9};
    case Look::Unknown: break;
    }
    return theme::colors().borderStrong;
}

CellFace faceOf(const ShownCalendar& calendar, Batch batch) {
    const Cell& cell = calendar.cell(batch);
    if (calendar.running.contains(batch) || cell.lastAttempt == Outcome::Running)
        return {Look::Running};
    if (calendar.queued.contains(batch))
        return {Look::Queued};
    return {lookOf(cell.state()), cell.troubled() ? cell.lastAttempt : std::nullopt, batch == calendar.open};
}

QFont cellFont(QFont::Weight weight) {
    QFont font = theme::font(theme::Font::Section);
    font.setWeight(weight);
    return font;
}

void paintBadge(QPainter& painter, QPointF centre, Outcome outcome) {
    const bool quiet = outcome == Outcome::Cancelled || outcome == Outcome::Skipped;
    const double radius = quiet ? 3 : 5;
    painter.setPen(QPen(theme::colors().surface, 1.5));
    painter.setBrush(quiet ? theme::colors().faint : lookColor(Look::Failed));
    painter.drawEllipse(centre, radius + 0.5, radius + 0.5);
    if (quiet)
        return;
    painter.setPen(QPen(Qt::white, 1.4, Qt::SolidLine, Qt::RoundCap));
    if (outcome == Outcome::Held) {
        for (const double dx : {-1.4, 1.4})
            painter.drawLine(centre + QPointF(dx, -1.9), centre + QPointF(dx, 1.9));
    } else {
        painter.drawLine(centre + QPointF(0, -2.4), centre + QPointF(0, 0.1));
        painter.drawPoint(centre + QPointF(0, 2.4));
    }
}

void paintCell(QPainter& painter, const QRectF& rect, const CellFace& face) {
    QColor ink;
    if (face.open && face.look == Look::Empty) { // its dots take the place of the dash
        fillRounded(painter, rect, theme::blend(theme::colors().surface, lookColor(face.look), 0.42));
        ink = theme::colors().muted;
    } else {
        ink = paintGround(painter, rect, face);
    }
    paintLabel(painter, face.open && face.look != Look::Empty ? rect.translated(0, -1) : rect, face, ink);
    if (face.open)
        paintOpenMark(painter, rect, face, ink);
    if (face.badge)
        paintBadge(painter, {rect.right() - std::min(rect.width() / 2, 1.5), rect.top() + 1.5}, *face.badge);
}

void paintRing(QPainter& painter, const QRectF& rect, const QColor& color, Qt::PenStyle style) {
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(color, style == Qt::SolidLine ? 2 : 1.2, style));
    painter.drawRoundedRect(inset(rect, -1), cornerRadius(rect) + 1, cornerRadius(rect) + 1);
}

} // namespace daybook
