#include "ui/models/model_list.h"

#include "ui/calendar/strip.h"
#include "ui/theme/chip.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/item_list.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace daybook {
namespace {

class OutlineDelegate : public QStyledItemDelegate {
public:
    OutlineDelegate(OutlineModel* outline, const Calendars& calendars)
        : QStyledItemDelegate(outline), m_outline(outline), m_calendars(calendars) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override { return {1, 26}; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const OutlineModel::Row& row = m_outline->rows()[index.row()];
        paintRowGround(*painter, option.rect, option.state);
        QRect room = option.rect.adjusted(6 + 10 * row.depth, 1, -6, 0);
        const QRect iconRect(room.left(), room.center().y() - 7, 16, 16);
        room.setLeft(iconRect.right() + (row.entry ? 8 : 4));
        const bool selected = option.state & QStyle::State_Selected;
        if (!row.entry)
            theme::icon(m_outline->isOpen(row.folder) ? "chevron-down" : "chevron-right")
                .paint(painter, iconRect.adjusted(0, 1, -2, -1));
        else if (row.entry->broken)
            theme::icon("error", theme::Tone::Danger).paint(painter, iconRect);
        else
            theme::icon(row.entry->icon, selected ? theme::Tone::Accent : theme::Tone::Neutral)
                .paint(painter, iconRect);
        const QFont font = theme::font(row.entry ? theme::Font::Body : theme::Font::Section);
        if (const ShownCalendar* calendar = row.entry ? m_calendars.find(row.entry->node) : nullptr)
            paintCalendar(*painter, room, *calendar, QFontMetrics(font).horizontalAdvance(row.name));
        painter->setFont(font);
        painter->setPen(row.entry ? theme::colors().text : theme::colors().muted);
        painter->drawText(room, Qt::AlignVCenter,
                          QFontMetrics(font).elidedText(row.name, Qt::ElideMiddle, room.width()));
    }

private:
    /// Takes its space from the right of the room. The strip gives way to a long name, the count does not.
    static void paintCalendar(QPainter& painter, QRect& room, const ShownCalendar& calendar, int nameWidth) {
        constexpr int stripWidth = 36;
        const QString gaps = calendar.gaps.size() > 99 ? "99+" : QString::number(calendar.gaps.size());
        const QSize chip = calendar.gaps.empty() ? QSize(0, 0) : Chip::sizeFor(gaps);
        if (room.width() - chip.width() - stripWidth - 10 >= nameWidth) {
            paintWholeStrip(painter, QRectF(room.right() - stripWidth, room.center().y() - 3, stripWidth, 8),
                            calendar);
            room.setRight(room.right() - stripWidth - 5);
        }
        if (calendar.gaps.empty())
            return;
        Chip::paint(painter, {QPoint(room.right() - chip.width(), room.center().y() - 9), chip}, gaps,
                    theme::Tone::Warning);
        room.setRight(room.right() - chip.width() - 4);
    }

    const OutlineModel* m_outline;
    const Calendars& m_calendars;
};

} // namespace

ModelList::ModelList(Bridge& bridge, const Calendars& calendars, const ProjectWatcher& watcher)
    : m_bridge(bridge), m_watcher(watcher), m_filter(makeSearchField(tr("Filter"))), m_view(new QListView),
      m_empty(new EmptyState), m_outline(new OutlineModel(this)) {
    for (QWidget* part : std::initializer_list<QWidget*>{this, m_view, m_empty})
        setRole(part, "side");
    m_filter->setObjectName("modelFilter");
    m_filter->installEventFilter(this);
    m_view->setObjectName("models");
    m_view->setAccessibleName(tr("Models"));
    m_view->setModel(m_outline);
    m_view->setItemDelegate(new OutlineDelegate(m_outline, calendars));
    m_view->setUniformItemSizes(true);
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    m_view->viewport()->setAttribute(Qt::WA_Hover);
    m_view->installEventFilter(this);
    m_empty->hide();
    QVBoxLayout* column = flushColumn(this);
    column->setContentsMargins(theme::gap, 2, theme::gap, 0);
    column->setSpacing(6);
    column->addWidget(m_filter);
    column->addWidget(m_view, 1);
    column->addWidget(m_empty, 1);

    connect(&bridge, &Bridge::workspaceChanged, this, &ModelList::reload);
    connect(&watcher, &ProjectWatcher::filesChanged, this, &ModelList::reload);
    connect(&bridge, &Bridge::currentModelChanged, this, &ModelList::selectCurrent);
    connect(&calendars, &Calendars::changed, m_view->viewport(), qOverload<>(&QWidget::update));
    connect(m_view, &QListView::clicked, this, &ModelList::activate);
    connect(m_filter, &QLineEdit::returnPressed, this, &ModelList::openFirstMatch);
    connect(m_filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_outline->setFilter(text);
        selectCurrent();
    });
    connect(m_view, &QWidget::customContextMenuRequested, this, [this](const QPoint& at) {
        const QModelIndex index = m_view->indexAt(at);
        const OutlineEntry* entry = index.isValid() ? m_outline->rows()[index.row()].entry : nullptr;
        emit menuRequested(entry ? std::string(entry->node) : "", m_view->viewport()->mapToGlobal(at));
    });
}

void ModelList::showFiles(bool files) {
    m_files = files;
    reload();
}

void ModelList::focusFilter() {
    m_filter->setFocus();
    m_filter->selectAll();
}

void ModelList::reload() {
    const auto manifest = m_bridge.workspace() ? m_bridge.workspace()->manifest : nullptr;
    // A project that cannot be loaded has no models, but its files are the way to mend it.
    const bool files = m_files || (!manifest && m_bridge.loadError());
    m_worker.start(
        [manifest, files, paths = files ? m_watcher.files() : std::vector<std::string>()](std::stop_token) {
            return files || !manifest ? outlineOfFiles(paths) : outlineOfNodes(*manifest);
        },
        [this, loaded = bool(manifest)](std::vector<OutlineEntry> entries) {
            m_empty->setVisible(loaded && entries.empty());
            m_view->setVisible(!loaded || !entries.empty());
            const int scrolled = m_view->verticalScrollBar()->value();
            if (!m_outline->setEntries(std::move(entries)))
                return;
            m_view->doItemsLayout();
            m_view->verticalScrollBar()->setValue(scrolled);
            selectCurrent();
        });
}

void ModelList::selectCurrent() {
    const Node* node = m_bridge.currentNode();
    const auto& rows = m_outline->rows();
    const auto found = std::ranges::find_if(rows, [&](const OutlineModel::Row& row) {
        return node && row.entry && (m_files ? row.entry->file == node->file : row.entry->node == node->id);
    });
    m_view->setCurrentIndex(found == rows.end() ? QModelIndex()
                                                : m_outline->index(static_cast<int>(found - rows.begin())));
}

void ModelList::activate(const QModelIndex& index) {
    if (!index.isValid())
        return;
    const OutlineModel::Row row = m_outline->rows()[index.row()];
    if (!row.entry)
        setOpen(index.row(), !m_outline->isOpen(row.folder));
    else if (row.entry->node.empty())
        m_bridge.requestFile(std::string(row.entry->file));
    else
        m_bridge.requestModel(std::string(row.entry->node));
}

void ModelList::setOpen(int row, bool open) {
    const int scrolled = m_view->verticalScrollBar()->value();
    m_outline->setOpen(QString(m_outline->rows()[row].folder), open);
    m_view->doItemsLayout();
    m_view->verticalScrollBar()->setValue(scrolled);
    m_view->setCurrentIndex(m_outline->index(row));
}

void ModelList::openFirstMatch() {
    const auto& rows = m_outline->rows();
    const auto first = std::ranges::find_if(rows, &OutlineModel::Row::entry);
    activate(m_outline->index(static_cast<int>(first - rows.begin())));
}

bool ModelList::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const QModelIndex current = key != 0 ? m_view->currentIndex() : QModelIndex();
    if (watched == m_filter && key == Qt::Key_Down)
        m_view->setFocus();
    else if (watched == m_filter && key == Qt::Key_Escape)
        m_filter->clear();
    else if (watched == m_view && (key == Qt::Key_Return || key == Qt::Key_Enter))
        activate(current);
    else if (watched == m_view && (key == Qt::Key_Left || key == Qt::Key_Right) && current.isValid() &&
             !m_outline->rows()[current.row()].entry)
        setOpen(current.row(), key == Qt::Key_Right);
    else
        return false;
    return true;
}

} // namespace daybook
