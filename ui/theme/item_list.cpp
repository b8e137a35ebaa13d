#include "ui/theme/item_list.h"

#include "ui/theme/controls.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

#include <algorithm>

namespace daybook {
namespace {

class ListItemDelegate : public QStyledItemDelegate {
public:
    explicit ListItemDelegate(ItemList* list) : QStyledItemDelegate(list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override {
        return {1, ItemList::rowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const ListItem& item = m_list->items()[index.row()];
        paintRowGround(*painter, option.rect, option.state);
        QRect room = option.rect.adjusted(theme::gap, 0, -theme::gap, 0);
        if (!item.icon.isEmpty()) {
            theme::icon(item.icon, item.tone).paint(painter, {room.left(), room.center().y() - 7, 16, 16});
            room.setLeft(room.left() + 16 + theme::gap);
        }
        const auto write = [&](const QString& text, const QFont& font, const QColor& color, bool right) {
            const QFontMetrics metrics(font);
            const QString shown =
                metrics.elidedText(text.simplified(), right ? Qt::ElideLeft : Qt::ElideRight,
                                   right ? room.width() / 2 : room.width());
            painter->setFont(font);
            painter->setPen(color);
            painter->drawText(room, Qt::AlignVCenter | (right ? Qt::AlignRight : Qt::AlignLeft), shown);
            const int used = shown.isEmpty() ? 0 : metrics.horizontalAdvance(shown) + theme::margin;
            room.adjust(right ? 0 : used, 0, right ? -used : 0, 0);
        };
        write(item.trailing, theme::font(theme::Font::Caption), theme::colors().muted, true);
        write(item.title, m_list->font(), theme::colors().text, false);
        write(item.detail, theme::font(theme::Font::Caption), theme::colors().muted, false);
    }

private:
    const ItemList* m_list;
};

} // namespace

class ItemList::Model : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(items.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const ListItem& item = items[index.row()];
        if (role == Qt::ToolTipRole && item.title.size() + item.detail.size() > 60)
            return plainTip((item.title + '\n' + item.detail).trimmed());
        return role == Qt::DisplayRole ? item.title : QVariant();
    }

    void reset(std::vector<ListItem> replacement) {
        beginResetModel();
        items = std::move(replacement);
        endResetModel();
    }

    std::vector<ListItem> items;
};

ItemList::ItemList(QWidget* parent) : QListView(parent), m_model(new Model(this)) {
    setModel(m_model);
    setItemDelegate(new ListItemDelegate(this));
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportMargins(4, 4, 4, 4);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this, [this](const QModelIndex& index) { emit picked(index.row()); });
}

void ItemList::setItems(std::vector<ListItem> items) {
    if (items != m_model->items)
        m_model->reset(std::move(items));
}

const std::vector<ListItem>& ItemList::items() const {
    return m_model->items;
}

bool ItemList::takeKey(int key) {
    static const QHash<int, int> steps{
        {Qt::Key_Up, -1}, {Qt::Key_Down, 1}, {Qt::Key_PageUp, -8}, {Qt::Key_PageDown, 8}};
    if (steps.contains(key) && !items().empty()) {
        setCurrentRow(std::clamp(currentRow() + steps[key], 0, static_cast<int>(items().size()) - 1));
        return true;
    }
    if ((key != Qt::Key_Return && key != Qt::Key_Enter) || currentRow() < 0)
        return false;
    emit picked(currentRow());
    return true;
}

void ItemList::keyPressEvent(QKeyEvent* event) {
    if (!takeKey(event->key()))
        QListView::keyPressEvent(event);
}

bool ItemList::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::KeyPress && takeKey(static_cast<QKeyEvent*>(event)->key()))
        return true;
    return QListView::eventFilter(watched, event);
}

void paintRowGround(QPainter& painter, const QRect& rect, QStyle::State state) {
    if (!(state & (QStyle::State_Selected | QStyle::State_MouseOver)))
        return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(state & QStyle::State_Selected ? theme::colors().selection : theme::colors().hover);
    painter.drawRoundedRect(rect.adjusted(0, 1, 0, 0), theme::radius, theme::radius);
    painter.restore();
}

} // namespace daybook
