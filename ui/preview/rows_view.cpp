#include "ui/preview/rows_view.h"

#include "base/containers.h"
#include "base/files.h"
#include "base/text.h"
#include "design/table_export.h"
#include "ui/theme/modal.h"

#include <QAction>
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>

#include "ui/calendar/wording.h"
#include <algorithm>

namespace daybook {

void RowsModel::setResult(QueryResult result) {
    beginResetModel();
    m_result = std::move(result);
    endResetModel();
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_result.rows.size());
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_result.columns.size());
}

bool RowsModel::isNumeric(int column) const {
    const ValueKind kind = m_result.columns[column].kind;
    return kind == ValueKind::Integer || kind == ValueKind::Decimal;
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    const auto& value = m_result.rows[index.row()][index.column()];
    switch (role) {
    case Qt::DisplayRole: return value ? toQt(cutToBytes(*value, 300)) : "NULL";
    case Qt::ToolTipRole:
        return value && value->size() > 30 ? plainTip(toQt(cutToBytes(*value, 2000))) : QVariant();
    case Qt::ForegroundRole: return value ? QVariant() : theme::colors().faint;
    case Qt::TextAlignmentRole:
        return int(Qt::AlignVCenter | (isNumeric(index.column()) ? Qt::AlignRight : Qt::AlignLeft));
    default: return {};
    }
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Vertical || section >= columnCount({}))
        return {};
    switch (role) {
    case Qt::DisplayRole: return toQt(m_result.columns[section].name);
    case Qt::ToolTipRole: return plainTip(toQt(m_result.columns[section].typeName));
    case Qt::TextAlignmentRole:
        return int(Qt::AlignVCenter | (isNumeric(section) ? Qt::AlignRight : Qt::AlignLeft));
    default: return {};
    }
}

RowsView::RowsView(Preview& preview, QTableView* table)
    : AskingView(preview,
                 {"table", tr("See what this SQL gives"),
                  tr("It is run read-only, for its first %1 rows.").arg(limit), tr("Show rows")},
                 table, true),
      m_table(table), m_rows(new RowsModel(this)) {
    table->setObjectName("rows");
    table->setModel(m_rows);
    table->setFont(theme::font(theme::Font::SmallCode));
    table->setWordWrap(false);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(26);
    table->horizontalHeader()->setFont(theme::font(theme::Font::Caption));
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setResizeContentsPrecision(20);
    QAction* copyAction = table->addAction(tr("Copy"), QKeySequence::Copy, this, &RowsView::copy);
    copyAction->setShortcutContext(Qt::WidgetShortcut);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    addTool("copy", tr("Copy the selected cells, or all"), [this] { copy(); });
    addTool("export", tr("Export as CSV"), [this] { exportCsv(); });
}

void RowsView::start(const Workspace& workspace, NodeIndex node) {
    worker().start(
        [workspace, node, choice = preview().choice()](std::stop_token stop) {
            auto rows = design::previewRows(workspace, node, choice, limit, stop);
            for (Row& row : rows ? std::span(rows->rows) : std::span<Row>())
                for (auto& value : row)
                    if (value)
                        value = maskSecrets(std::move(*value));
            return rows;
        },
        [this](Result<QueryResult> rows) { rows ? present(std::move(*rows)) : showFailure(rows.error()); });
}

void RowsView::present(QueryResult result) {
    const QString rows = Wording::rows(std::ssize(result.rows));
    showAnswer(result.truncated ? tr("First %1").arg(rows) : rows);
    m_rows->setResult(std::move(result));
    for (int column = 0; column < std::min(m_rows->columnCount({}), 40); ++column) {
        m_table->resizeColumnToContents(column);
        m_table->setColumnWidth(column, std::min(m_table->columnWidth(column) + 4, 280));
    }
}

void RowsView::copy() {
    const QueryResult& result = m_rows->result();
    QModelIndexList cells = m_table->selectionModel()->selectedIndexes();
    std::sort(cells.begin(), cells.end());
    std::vector<Row> rows;
    for (qsizetype i = 0; i < cells.size(); ++i) {
        if (i == 0 || cells[i].row() != cells[i - 1].row())
            rows.emplace_back();
        rows.back().push_back(result.rows[cells[i].row()][cells[i].column()]);
    }
    if (cells.isEmpty()) {
        rows.emplace_back();
        for (const ResultColumn& column : result.columns)
            rows[0].emplace_back(column.name);
        append(rows, result.rows);
    }
    QGuiApplication::clipboard()->setText(toQt(design::toTabSeparated(rows)));
    preview().bridge().announce(tr("Copied to the clipboard."));
}

void RowsView::exportCsv() {
    const Node* node = preview().bridge().currentNode();
    const QString path = QFileDialog::getSaveFileName(
        this, tr("Export rows"), QDir::home().filePath(toQt(node ? node->name : "rows") + ".csv"),
        tr("CSV (*.csv)"));
    if (path.isEmpty())
        return;
    const QString rows = Wording::rows(m_rows->rowCount({}));
    const QString done =
        m_rows->result().truncated ? tr("Exported only the first %1, to %2.") : tr("Exported %1 to %2.");
    m_exporter.start([path, result = m_rows->result()](
                         std::stop_token) { return writeFile(toPath(path), design::toCsv(result)); },
                     [this, message = done.arg(rows, path)](const Result<>& written) {
                         if (written)
                             preview().bridge().announce(message);
                         else
                             ask(this, tr("The rows were not exported"), toQt(toText(written.error())));
                     });
}

} // namespace daybook
