#pragma once

#include "ui/theme/theme.h"

#include <QListView>

namespace daybook {

struct ListItem {
    QString icon;
    QString title;
    QString detail;   ///< Muted, after the title.
    QString trailing; ///< Muted, at the right.
    theme::Tone tone = theme::Tone::Neutral;
    bool operator==(const ListItem&) const = default;
};

/// A list of one-line items to pick from.
class ItemList : public QListView {
    Q_OBJECT
public:
    explicit ItemList(QWidget* parent = nullptr);

    void setItems(std::vector<ListItem> items);
    const std::vector<ListItem>& items() const;
    /// -1 for none.
    int currentRow() const { return currentIndex().row(); }
    void setCurrentRow(int row) { setCurrentIndex(model()->index(row, 0)); }
    /// Lets the field's arrows and Enter work the list.
    void followKeysOf(QWidget* field) { field->installEventFilter(this); }
    /// Acts on a key that moves or picks. False for any other.
    bool takeKey(int key);

    static constexpr int rowHeight = 28;

signals:
    /// By a click or by Enter.
    void picked(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Model;
    Model* m_model;
};

/// The rounded ground of a hovered or selected row.
void paintRowGround(QPainter& painter, const QRect& rect, QStyle::State state);

} // namespace daybook
