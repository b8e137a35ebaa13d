#pragma once

#include "ui/shell/menus.h"
#include "ui/shell/tab_dock.h"
#include "ui/theme/banner.h"
#include "ui/theme/empty_state.h"

#include <QMainWindow>

namespace daybook {

/// Lays the parts out, and remembers the layout.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    Parts& parts() { return m_parts; }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeWorkbench();
    QDockWidget* makeModelsDock();
    TabDock* makePreviewDock();
    TabDock* makePanelsDock();
    void resetLayout();
    void followProject();
    void showLoadError();

    Parts m_parts;
    Menus m_menus;
    QStackedWidget* m_pages;
    /// The docks are in a window of their own, so that they come and go with the project.
    QMainWindow* m_workbench = nullptr;
    QList<QDockWidget*> m_docks;
    EmptyState* m_working;
    Banner* m_loadError;
    bool m_laidOut = false;
};

} // namespace daybook
