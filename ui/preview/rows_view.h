#pragma once

#include "ui/preview/asking_view.h"

#include <QTableView>

namespace daybook {

class RowsModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const QueryResult& result() const { return m_result; }
    void setResult(QueryResult result);

    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    bool isNumeric(int column) const;

    QueryResult m_result;
};

/// The first rows of the previewed batch.
class RowsView : public AskingView {
    Q_OBJECT
public:
    explicit RowsView(Preview& preview) : RowsView(preview, new QTableView) {}

    static constexpr std::size_t limit = 500;

private:
    RowsView(Preview& preview, QTableView* table);
    void start(const Workspace& workspace, NodeIndex node) override;
    void present(QueryResult result);
    void copy();
    void exportCsv();

    QTableView* m_table;
    RowsModel* m_rows;
    Worker m_exporter;
};

} // namespace daybook
