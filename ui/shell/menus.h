#pragma once

#include "ui/shell/parts.h"

#include <QDockWidget>
#include <QMenuBar>

namespace daybook {

/// Every action of the window, each enabled only while it has something to act on.
class Menus : public QObject {
    Q_OBJECT
public:
    explicit Menus(Parts& parts);

    QMenuBar* bar() const { return m_bar; }
    QMenu* projectMenu() const { return m_project; }
    QMenu* targetMenu() const { return m_target; }
    QMenu* runChoices() const { return m_runChoices; }
    QAction* checkAction() const { return m_check; }
    QAction* runAction() const { return m_run; }
    void addDocks(const QList<QDockWidget*>& docks);

signals:
    void layoutResetRequested();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Needs { Nothing, Project, Workspace, File, Model };

    QAction* add(QMenu* menu, const QString& text, const QKeySequence& keys, Needs needs,
                 std::function<void()> act);
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addThemes(QMenu* menu);
    void addModelMenu();
    void addHelpMenu();
    void listRecent(QMenu* menu);
    void listTargets();
    void editText(const char* slot);
    void quickOpen(const QString& typed);
    void refresh();

    Parts& m_parts;
    QMenuBar* m_bar;
    QMenu* m_project;
    QMenu* m_target;
    QMenu* m_runChoices;
    QMenu* m_docks = nullptr;
    QAction* m_check = nullptr;
    QAction* m_run = nullptr;
    std::vector<std::pair<QAction*, Needs>> m_actions;
    /// Kept while a target fails to load, as the way back to another.
    std::vector<std::string> m_targetNames;
};

} // namespace daybook
