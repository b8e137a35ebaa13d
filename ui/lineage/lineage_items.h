#pragma once

#include "design/lineage_layout.h"

#include <QGraphicsItem>
#include <QPainterPath>

namespace daybook {

/// A node of the graph.
class LineageCard : public QGraphicsItem {
public:
    LineageCard(const Node& node, const design::LineageBox& box, bool current);

    /// Safe from any thread.
    static double widthFor(const Node& node);

    const std::string& node() const { return m_node; }
    void setGaps(std::int64_t gaps);
    QRectF boundingRect() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    std::string m_node;
    QString m_name;
    QString m_kind;
    QString m_icon;
    QRectF m_rect;
    int m_hidden;
    bool m_current;
    bool m_broken;
    std::int64_t m_gaps = 0;
};

/// An edge: solid with a filter's mark where a batch reads through a filter, dashed where it reads all.
class LineageLink : public QGraphicsItem {
public:
    LineageLink(const design::LineageEdge& edge, const Node& input);

    design::LineageEdge::Kind kind() const { return m_kind; }
    QRectF boundingRect() const override;
    QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    design::LineageEdge::Kind m_kind;
    QPainterPath m_path;
};

} // namespace daybook
