#include "ui/runs/log_table.h"

#include "ui/bridge/strings.h"
#include "ui/calendar/wording.h"
#include "ui/theme/controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace daybook {
namespace {

enum LogColumn { NameColumn, DeletedColumn, InsertedColumn, TimeColumnOfLog, LogColumnCount };
constexpr int openRole = Qt::UserRole;

/// Names a row in any reading of its run.
std::tuple<JobId, std::optional<Batch>, StepNumber> keyOf(const OutlineRow& row) {
    if (row.attempt)
        return {row.job->id, row.attempt->batch, 0};
    return {row.job->id, std::nullopt, row.step ? row.step->number : 0};
}

QString numberText(const OutlineRow& row, int column) {
    const bool wrote = row.attempt && row.attempt->outcome == Outcome::Succeeded;
    if (column == DeletedColumn)
        return wrote ? Wording::number(row.attempt->deleted) : QString();
    if (column == InsertedColumn && row.isJob())
        return row.job->rows && row.job->kind != "test" ? Wording::number(*row.job->rows) : QString();
    if (column == InsertedColumn)
        return wrote ? Wording::number(row.attempt->inserted) : QString();
    const Duration took = row.step ? row.step->took : row.isJob() ? row.job->took : Duration();
    return took > Duration() && row.outcome() != Outcome::Interrupted ? Wording::duration(took) : QString();
}

QString remarkOf(const OutlineRow& row) {
    if (!row.message().empty())
        return toQt(row.message()).left(300).simplified();
    if (row.isJob() && row.outcome() == Outcome::Running && !row.job->started)
        return LogTable::tr("Waiting");
    if (row.outcome() != Outcome::Succeeded)
        return Wording::outcome(row.outcome());
    if (row.attempt && row.attempt->keysMoved > 0)
        return LogTable::tr("took %1 from earlier batches").arg(Wording::rows(row.attempt->keysMoved));
    if (row.attempt && row.step && row.step->batches.size() > 1)
        return LogTable::tr("one query for %1").arg(Wording::number(row.step->batches.size()));
    return row.isJob() ? toQt(row.job->kind) : QString();
}

class LogDelegate final : public QStyledItemDelegate {
public:
    explicit LogDelegate(LogTable* table) : QStyledItemDelegate(table), m_table(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const OutlineRow& row = m_table->rows()[static_cast<std::size_t>(index.row())];
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, theme::colors().selection);
        QRect room = option.rect.adjusted(6, 0, -theme::gap, 0);
        if (index.column() != NameColumn) {
            painter->setFont(theme::font(theme::Font::Caption));
            painter->setPen(theme::colors().muted);
            return painter->drawText(room, Qt::AlignVCenter | Qt::AlignRight, index.data().toString());
        }
        const auto place = [&](const QIcon& icon, int advance) {
            icon.paint(painter, {room.left(), room.center().y() - 6, 14, 14});
            room.setLeft(room.left() + advance);
        };
        const auto write = [&](const QString& text, const QFont& font, const QColor& color) {
            const QString shown = QFontMetrics(font).elidedText(text, Qt::ElideRight, room.width());
            painter->setFont(font);
            painter->setPen(color);
            painter->drawText(room, Qt::AlignVCenter, shown);
            room.setLeft(room.left() + QFontMetrics(font).horizontalAdvance(shown) + 10);
        };
        place(row.hasChildren ? theme::icon(index.data(openRole).toBool() ? "chevron-down" : "chevron-right")
                              : QIcon(),
              row.isJob() ? 18 : 38);
        place(theme::icon(outcomeIcon(row.outcome()), outcomeTone(row.outcome())), 20);
        write(index.data().toString(), theme::font(row.isJob() ? theme::Font::Body : theme::Font::SmallCode),
              theme::colors().text);
        if (room.width() > 24)
            write(remarkOf(row), theme::font(theme::Font::Caption),
                  row.outcome() == Outcome::Failed ? theme::colors().danger : theme::colors().faint);
    }

private:
    const LogTable* m_table;
};

} // namespace

class LogTable::Model final : public QAbstractTableModel {
public:
    explicit Model(LogTable* table) : QAbstractTableModel(table), m_table(table) {}

    std::vector<OutlineRow> rows;

    void reset(std::vector<OutlineRow> replacement) {
        beginResetModel();
        rows = std::move(replacement);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows.size());
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : LogColumnCount;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const OutlineRow& row = rows[static_cast<std::size_t>(index.row())];
        switch (role) {
        case Qt::DisplayRole:
            return index.column() == NameColumn ? toQt(rowName(row)) : numberText(row, index.column());
        case Qt::ToolTipRole: return plainTip(toQt(row.message()).left(2000));
        case Qt::AccessibleDescriptionRole: return Wording::outcome(row.outcome());
        case openRole: return !m_table->m_closed.contains(row.job->id);
        default: return {};
        }
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation == Qt::Horizontal && role == Qt::DisplayRole)
            return QStringList{LogTable::tr("Model and batch"), LogTable::tr("Deleted"),
                               LogTable::tr("Inserted"), LogTable::tr("Time")}[section];
        if (role == Qt::FontRole)
            return theme::font(theme::Font::Caption);
        if (role == Qt::TextAlignmentRole)
            return int(Qt::AlignVCenter | (section == NameColumn ? Qt::AlignLeft : Qt::AlignRight));
        return {};
    }

private:
    const LogTable* m_table;
};

LogTable::LogTable(QWidget* parent) : QTableView(parent), m_model(new Model(this)) {
    setObjectName("logTable");
    setAccessibleName(tr("Models and batches"));
    setModel(m_model);
    setItemDelegate(new LogDelegate(this));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(24);

    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setDefaultSectionSize(72);
    horizontalHeader()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (const OutlineRow& row = rows()[static_cast<std::size_t>(index.row())]; row.hasChildren)
            setOpen(row.job->id, m_closed.contains(row.job->id));
    });
}

const std::vector<OutlineRow>& LogTable::rows() const {
    return m_model->rows;
}

const OutlineRow* LogTable::currentRow() const {
    return currentIndex().isValid() ? &rows()[static_cast<std::size_t>(currentIndex().row())] : nullptr;
}

void LogTable::setLog(std::shared_ptr<const RunLog> log, OutlineFilter filter) {
    const std::shared_ptr<const RunLog> before =
        std::exchange(m_log, std::move(log)); // the rows point into it
    m_filter = std::move(filter);
    if (before && m_log && before->run.id == m_log->run.id && before->run.started == m_log->run.started)
        return outlineAgain();
    m_closed.clear();
    if (m_log && m_log->jobs.size() > 1 && m_filter.text.empty())
        for (const JobRecord& job : m_log->jobs)
            if (isSuccess(job.outcome))
                m_closed.insert(job.id);
    m_model->reset(m_log ? outlineOf(*m_log, m_closed, m_filter) : std::vector<OutlineRow>());
    selectFirst([](const OutlineRow& row) {
        return !row.hasChildren && row.outcome() != Outcome::Skipped && !isSuccess(row.outcome());
    });
    if (currentRow() && currentRow()->hasChildren && m_log->jobs.size() == 1)
        selectRow(1);
    emit rowChanged();
}

void LogTable::outlineAgain() {
    const auto key = currentRow() ? std::optional(keyOf(*currentRow())) : std::nullopt;
    const int scrolled = verticalScrollBar()->value();
    m_model->reset(outlineOf(*m_log, m_closed, m_filter));
    selectFirst([&](const OutlineRow& row) { return keyOf(row) == key; });
    updateGeometries();
    verticalScrollBar()->setValue(scrolled);
}

void LogTable::selectFirst(const std::function<bool(const OutlineRow&)>& fits) {
    const auto found = std::ranges::find_if(rows(), fits);
    updateGeometries();
    setCurrentIndex(m_model->index(found == rows().end() ? 0 : static_cast<int>(found - rows().begin()), 0));
    scrollTo(currentIndex());
}

void LogTable::setOpen(JobId job, bool open) {
    if (open ? m_closed.erase(job) > 0 : m_closed.insert(job).second)
        outlineAgain();
}

void LogTable::goTo(JobId job, const std::function<bool(const OutlineRow&)>& fits) {
    setOpen(job, true);
    const auto own = [&](const OutlineRow& row) { return row.job->id == job && fits(row); };
    if (std::ranges::any_of(rows(), own))
        selectFirst(own);
    else
        selectFirst([&](const OutlineRow& row) { return row.job->id == job; });
}

void LogTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    emit rowChanged();
}

void LogTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (event->size().height() != event->oldSize().height())
        scrollTo(currentIndex());
}

void LogTable::keyPressEvent(QKeyEvent* event) {
    if (!currentRow() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
        return QTableView::keyPressEvent(event);
    const JobId job = currentRow()->job->id;
    if (event->key() == Qt::Key_Left)
        selectFirst([job](const OutlineRow& row) { return row.job->id == job; });
    setOpen(job, event->key() == Qt::Key_Right);
}

} // namespace daybook
