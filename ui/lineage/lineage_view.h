#pragma once

#include "ui/lineage/lineage_items.h"

#include <QGraphicsView>

namespace daybook {

/// A laid-out graph. Dragging pans, and the wheel with Ctrl or the plus and minus keys zoom.
class LineageView : public QGraphicsView {
    Q_OBJECT
public:
    explicit LineageView(QWidget* parent = nullptr);

    void present(const Manifest& manifest, const design::LineageGraph& graph, NodeIndex centre);
    const std::vector<LineageCard*>& cards() const { return m_cards; }
    void zoomBy(double factor);
    /// Shows all of it, or the middle of it where all would be too small to read.
    void fit();

signals:
    void nodeClicked(const std::string& node);
    void menuRequested(const std::string& node, const QPoint& at);

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    const LineageCard* cardAt(const QPoint& point) const;

    std::vector<LineageCard*> m_cards;
    std::string m_centre;
    QPointF m_centrePoint;
    QPoint m_pressed;
    bool m_steered = false; ///< The user has panned or zoomed, so the view stays where it is put.
};

} // namespace daybook
