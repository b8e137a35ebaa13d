#pragma once

#include "ui/bridge/bridge.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QStackedWidget>
#include <QTabBar>

namespace daybook {

/// A dock whose title is its tabs. It is moved by the room beside them.
class TabDock : public QDockWidget {
    Q_OBJECT
public:
    TabDock(const QString& name, const QString& title, QWidget* parent);

    void addPanel(Panel panel, const QString& title, QWidget* page);
    /// Does nothing unless the panel is here.
    void showPanel(Panel panel);
    void setPanelTitle(Panel panel, const QString& title);
    /// The row of the tabs, for what stands to their right.
    QHBoxLayout* titleRow() const { return m_titleRow; }

private:
    int tabOf(Panel panel) const;

    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QHBoxLayout* m_titleRow;
    std::vector<Panel> m_panels;
};

} // namespace daybook
