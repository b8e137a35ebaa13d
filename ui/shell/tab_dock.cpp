#include "ui/shell/tab_dock.h"

#include "ui/theme/controls.h"

#include <algorithm>

namespace daybook {

TabDock::TabDock(const QString& name, const QString& title, QWidget* parent)
    : QDockWidget(title, parent), m_tabs(new QTabBar), m_pages(new QStackedWidget) {
    setObjectName(name);
    setFeatures(DockWidgetMovable | DockWidgetClosable);
    auto* titleBar = new QWidget;
    m_titleRow = addBar(flushColumn(titleBar));
    m_titleRow->setContentsMargins(5, 0, theme::margin, 1);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    m_titleRow->addWidget(m_tabs);
    setTitleBarWidget(titleBar);
    setRole(m_pages, "surface");
    setWidget(m_pages);
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
}

void TabDock::addPanel(Panel panel, const QString& title, QWidget* page) {
    m_panels.push_back(panel);
    m_pages->addWidget(page);
    m_tabs->addTab(title);
}

int TabDock::tabOf(Panel panel) const {
    return static_cast<int>(std::ranges::find(m_panels, panel) - m_panels.begin());
}

void TabDock::showPanel(Panel panel) {
    if (tabOf(panel) == m_tabs->count())
        return;
    m_tabs->setCurrentIndex(tabOf(panel));
    show();
}

void TabDock::setPanelTitle(Panel panel, const QString& title) {
    if (m_tabs->tabText(tabOf(panel)) != title)
        m_tabs->setTabText(tabOf(panel), title);
}

} // namespace daybook
