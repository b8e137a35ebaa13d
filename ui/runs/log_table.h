#pragma once

#include "ui/runs/run_outline.h"

#include <QTableView>

namespace daybook {

/// A run's models, each opening into its batches. It is a flat table, so that 100,000 rows cost no layout.
class LogTable : public QTableView {
    Q_OBJECT
public:
    explicit LogTable(QWidget* parent = nullptr);

    /// Another reading of the same run keeps its place. A new run opens at its first problem.
    void setLog(std::shared_ptr<const RunLog> log, OutlineFilter filter);
    const std::vector<OutlineRow>& rows() const;
    /// Null if there is none. It holds until the next `setLog`.
    const OutlineRow* currentRow() const;
    /// Opens the job, and goes to the first of its rows that fits, or else to the job itself.
    void goTo(JobId job, const std::function<bool(const OutlineRow&)>& fits);

signals:
    void rowChanged();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Model;

    void setOpen(JobId job, bool open);
    void outlineAgain();
    void selectFirst(const std::function<bool(const OutlineRow&)>& fits);

    Model* m_model;
    std::shared_ptr<const RunLog> m_log;
    OutlineFilter m_filter;
    std::set<JobId> m_closed;
};

} // namespace daybook
