#pragma once

#include "ui/calendar/calendars.h"
#include "ui/models/outline_model.h"
#include "ui/projects/project_watcher.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"

#include <QListView>

namespace daybook {

/// The project's models, each batched one with its calendar in small; or else its files.
class ModelList : public QWidget {
    Q_OBJECT
public:
    ModelList(Bridge& bridge, const Calendars& calendars, const ProjectWatcher& watcher);

    void showFiles(bool files);
    void focusFilter();
    /// What shows when there is nothing to list.
    EmptyState* emptyState() const { return m_empty; }

signals:
    void menuRequested(const std::string& node, const QPoint& at);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void reload();
    void selectCurrent();
    void activate(const QModelIndex& index);
    void setOpen(int row, bool open);
    void openFirstMatch();

    Bridge& m_bridge;
    const ProjectWatcher& m_watcher;
    QLineEdit* m_filter;
    QListView* m_view;
    EmptyState* m_empty;
    OutlineModel* m_outline;
    bool m_files = false;
    Worker m_worker;
};

} // namespace daybook
