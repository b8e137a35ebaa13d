#include "ui/lineage/lineage_view.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QMouseEvent>

#include <algorithm>
#include <cmath>
#include <utility>

namespace daybook {

LineageView::LineageView(QWidget* parent) : QGraphicsView(parent) {
    setScene(new QGraphicsScene(this));
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    setAccessibleName(tr("Lineage"));
    setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    setDragMode(ScrollHandDrag);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void LineageView::present(const Manifest& manifest, const design::LineageGraph& graph, NodeIndex centre) {
    m_cards.clear();
    scene()->clear();
    for (const design::LineageEdge& edge : graph.edges)
        scene()->addItem(new LineageLink(edge, manifest.node(edge.from)));
    for (const design::LineageBox& box : graph.boxes) {
        scene()->addItem(
            m_cards.emplace_back(new LineageCard(manifest.node(box.node), box, box.node == centre)));
        if (box.node == centre)
            m_centrePoint = m_cards.back()->pos();
    }
    constexpr double roomToPan = 4000;
    setSceneRect(scene()->itemsBoundingRect().adjusted(-roomToPan, -roomToPan, roomToPan, roomToPan));
    if (std::exchange(m_centre, manifest.node(centre).id) != manifest.node(centre).id || !m_steered)
        fit();
}

void LineageView::zoomBy(double factor) {
    m_steered = true;
    const double now = transform().m11();
    const double by = std::clamp(now * factor, 0.1, 2.5) / now;
    scale(by, by);
}

void LineageView::fit() {
    constexpr double leastReadable = 0.6;
    m_steered = false;
    const QRectF all = scene()->itemsBoundingRect().adjusted(-16, -8, 16, 8);
    const double whole =
        std::min({viewport()->width() / all.width(), viewport()->height() / all.height(), 1.0});
    const double zoom = std::max(whole, leastReadable);
    setTransform(QTransform::fromScale(zoom, zoom));
    centerOn(whole < leastReadable ? m_centrePoint : all.center());
}

const LineageCard* LineageView::cardAt(const QPoint& point) const {
    return dynamic_cast<const LineageCard*>(itemAt(point));
}

void LineageView::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->pos();
    QGraphicsView::mousePressEvent(event);
}

void LineageView::mouseReleaseEvent(QMouseEvent* event) {
    QGraphicsView::mouseReleaseEvent(event);
    if ((event->pos() - m_pressed).manhattanLength() >= QApplication::startDragDistance())
        m_steered = true;
    else if (const LineageCard* card = cardAt(event->pos()); card && event->button() == Qt::LeftButton)
        emit nodeClicked(std::string(card->node()));
}

void LineageView::wheelEvent(QWheelEvent* event) {
    m_steered = true;
    if (!event->modifiers().testFlag(Qt::ControlModifier))
        return QGraphicsView::wheelEvent(event);
    setTransformationAnchor(AnchorUnderMouse);
    zoomBy(std::pow(1.0015, event->angleDelta().y()));
    setTransformationAnchor(AnchorViewCenter);
}

void LineageView::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoomBy(1.25);
    case Qt::Key_Minus: return zoomBy(0.8);
    case Qt::Key_0: return fit();
    default: QGraphicsView::keyPressEvent(event);
    }
}

void LineageView::contextMenuEvent(QContextMenuEvent* event) {
    const LineageCard* card = cardAt(event->pos());
    emit menuRequested(std::string(card ? card->node() : m_centre), event->globalPos());
}

void LineageView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    if (!m_steered)
        fit();
}

} // namespace daybook
