#include "ui/lineage/lineage_items.h"

#include "ui/bridge/strings.h"
#include "ui/theme/chip.h"
#include "ui/theme/controls.h"
#include "ui/theme/node_look.h"

#include "ui/calendar/wording.h"
#include <QPainter>
#include <QStyleOptionGraphicsItem>

namespace daybook {
namespace {

constexpr double cardTextLeft = 36;

QPointF scenePoint(design::Point point) {
    return {point.x, point.y};
}

} // namespace

LineageCard::LineageCard(const Node& node, const design::LineageBox& box, bool current)
    : m_node(node.id), m_name(toQt(node.name)), m_kind(kindText(node)), m_icon(iconOf(node)),
      m_rect(-box.width / 2, -design::lineageBoxHeight / 2, box.width, design::lineageBoxHeight),
      m_hidden(box.hidden), m_current(current), m_broken(node.error.has_value()) {
    setPos(scenePoint(box.centre));
    setZValue(1);
    setAcceptHoverEvents(true);
    setCursor(Qt::PointingHandCursor);
    setToolTip(plainTip(
        (toQt(node.file) + '\n' + (node.error ? explain(*node.error) : toQt(node.description))).trimmed()));
}

double LineageCard::widthFor(const Node& node) {
    const double name = QFontMetricsF(theme::font(theme::Font::Strong)).horizontalAdvance(toQt(node.name));
    const double kind =
        QFontMetricsF(theme::font(theme::Font::Caption)).horizontalAdvance(kindText(node) + "  +99");
    return std::ceil(cardTextLeft + std::max(name, kind) + theme::margin + 2);
}

void LineageCard::setGaps(std::int64_t gaps) {
    m_gaps = gaps;
    update();
}

QRectF LineageCard::boundingRect() const {
    return m_rect.adjusted(-2, -12, 2, 2);
}

void LineageCard::paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget*) {
    const theme::Colors& colors = theme::colors();
    const bool hovered = option->state & QStyle::State_MouseOver;
    painter->setPen(QPen(m_current ? colors.accent
                         : hovered ? colors.faint
                                   : colors.borderStrong,
                         m_current ? 1.5 : 1));
    painter->setBrush(m_current ? theme::blend(colors.popup, colors.accent, 0.07) : colors.popup);
    painter->drawRoundedRect(m_rect, 8, 8);
    const theme::Tone tone = m_broken    ? theme::Tone::Danger
                             : m_current ? theme::Tone::Accent
                                         : theme::Tone::Neutral;
    const QPixmap icon = theme::icon(m_broken ? "error" : m_icon, tone).pixmap(QSize(32, 32));
    painter->drawPixmap(QRectF(m_rect.left() + theme::margin, -8, 16, 16), icon, icon.rect());
    const QRectF text = m_rect.adjusted(cardTextLeft, 5, -theme::gap, -6);
    painter->setFont(theme::font(theme::Font::Strong));
    painter->setPen(colors.text);
    painter->drawText(text, Qt::AlignTop, m_name);
    painter->setFont(theme::font(theme::Font::Caption));
    painter->setPen(colors.muted);
    painter->drawText(text, Qt::AlignBottom, m_kind);
    if (m_hidden > 0)
        painter->drawText(text, Qt::AlignBottom | Qt::AlignRight, QString("+%1").arg(m_hidden));
    if (m_gaps > 0) {
        const QString gaps = Wording::gaps(m_gaps);
        const QSize size = Chip::sizeFor(gaps);
        Chip::paint(*painter,
                    {QPoint(qRound(m_rect.right()) - size.width() - 8, qRound(m_rect.top()) - 12), size},
                    gaps, theme::Tone::Warning);
    }
}

LineageLink::LineageLink(const design::LineageEdge& edge, const Node& input) : m_kind(edge.kind) {
    if (!edge.curve.empty())
        m_path.moveTo(scenePoint(edge.curve[0]));
    for (std::size_t i = 1; i + 2 < edge.curve.size(); i += 3)
        m_path.cubicTo(scenePoint(edge.curve[i]), scenePoint(edge.curve[i + 1]),
                       scenePoint(edge.curve[i + 2]));
    if (m_kind == design::LineageEdge::Kind::Filtered)
        setToolTip(plainTip(
            QObject::tr("%1 is filtered on %2").arg(toQt(input.name), toQt(input.config.eventTime))));
    else if (m_kind == design::LineageEdge::Kind::Whole)
        setToolTip(plainTip(QObject::tr("%1 is read whole by each batch").arg(toQt(input.name))));
}

QRectF LineageLink::boundingRect() const {
    return m_path.boundingRect().adjusted(-12, -12, 12, 12);
}

QPainterPath LineageLink::shape() const {
    return QPainterPathStroker(QPen(Qt::black, 16)).createStroke(m_path);
}

void LineageLink::paint(QPainter* painter, const QStyleOptionGraphicsItem*, QWidget*) {
    const bool filtered = m_kind == design::LineageEdge::Kind::Filtered;
    const QColor color = filtered ? theme::colors().warning : theme::colors().faint;
    painter->strokePath(m_path,
                        QPen(color, filtered ? 1.6 : 1.2,
                             m_kind == design::LineageEdge::Kind::Whole ? Qt::DashLine : Qt::SolidLine));
    painter->setPen(Qt::NoPen);
    painter->setBrush(color);
    painter->drawEllipse(m_path.currentPosition(), 3.5, 3.5);
    if (!filtered)
        return;
    const QPointF middle = m_path.pointAtPercent(0.5);
    painter->setPen(color);
    painter->setBrush(theme::toneWash(theme::Tone::Warning));
    painter->drawEllipse(middle, 10, 10);
    const QPixmap icon = theme::icon("filter", theme::Tone::Warning).pixmap(QSize(24, 24));
    painter->drawPixmap(QRectF(middle - QPointF(6, 5.5), QSizeF(12, 12)), icon, icon.rect());
}

} // namespace daybook
