#include "ui/shell/menus.h"

#include "ui/projects/remembered.h"
#include "ui/theme/modal.h"

#include <QActionGroup>
#include <QApplication>
#include <QDir>
#include <QKeyEvent>

namespace daybook {
namespace {

constexpr QKeyCombination toEditor = Qt::CTRL | Qt::Key_E;

} // namespace

Menus::Menus(Parts& parts)
    : m_parts(parts), m_bar(new QMenuBar), m_project(new QMenu(tr("Open &Recent"), m_bar)),
      m_target(new QMenu(tr("&Target"), m_bar)), m_runChoices(new QMenu(m_bar)) {
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addModelMenu();
    m_bar->addMenu(tr("&Batches"))->addActions(parts.tools.actions.all());
    m_bar->addMenu(m_target);
    addHelpMenu();
    connect(m_project, &QMenu::aboutToShow, this, [this] { listRecent(m_project); });
    connect(m_target, &QMenu::aboutToShow, this, &Menus::listTargets);
    for (const auto signal :
         {&Bridge::folderChanged, &Bridge::workspaceChanged, &Bridge::currentModelChanged})
        connect(&parts.bridge, signal, this, &Menus::refresh);
    connect(parts.editors, &EditorTabs::currentChanged, this, &Menus::refresh);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focused) {
        if (focused)
            focused->installEventFilter(this);
    });
    refresh();
}

/// On X11 a text field would keep the editor's shortcut for itself, as a key to the end of its line.
bool Menus::eventFilter(QObject*, QEvent* event) {
    return event->type() == QEvent::ShortcutOverride &&
           static_cast<QKeyEvent*>(event)->keyCombination() == toEditor;
}

QAction* Menus::add(QMenu* menu, const QString& text, const QKeySequence& keys, Needs needs,
                    std::function<void()> act) {
    QAction* action = menu->addAction(text, keys, this, std::move(act));
    m_actions.emplace_back(action, needs);
    return action;
}

void Menus::addFileMenu() {
    QMenu* menu = m_bar->addMenu(tr("&File"));
    Projects* projects = &m_parts.projects;
    EditorTabs* editors = m_parts.editors;
    add(menu, tr("New &Model from a Table…"), Qt::CTRL | Qt::Key_N, Needs::Workspace,
        [this] { m_parts.nodes.newModel(); });
    add(menu, tr("New &File…"), Qt::CTRL | Qt::ALT | Qt::Key_N, Needs::Project,
        [this] { m_parts.nodes.newFile(); });
    add(menu, tr("&New Project…"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, Needs::Nothing,
        [=] { projects->create(); });
    menu->addSeparator();
    add(menu, tr("&Open Project…"), QKeySequence::Open, Needs::Nothing, [=] { projects->askForFolder(); });
    menu->addMenu(m_project);
    add(menu, tr("&Go to File…"), Qt::CTRL | Qt::Key_P, Needs::Project, [this] { quickOpen({}); });
    menu->addSeparator();
    add(menu, tr("&Save"), QKeySequence::Save, Needs::File, [=] { editors->save({editors->current()}); });
    add(menu, tr("Save &All"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, Needs::File,
        [=] { editors->save(editors->editors()); });
    menu->addSeparator();
    add(menu, tr("&Close File"), Qt::CTRL | Qt::Key_W, Needs::File,
        [=] { editors->close({editors->current()}); });
    add(menu, tr("Close &Project"), {}, Needs::Project, [=] { projects->close(); });
    add(menu, tr("&Quit"), Qt::CTRL | Qt::Key_Q, Needs::Nothing, [this] { m_parts.window->close(); });
}

void Menus::addEditMenu() {
    QMenu* menu = m_bar->addMenu(tr("&Edit"));
    EditorTabs* editors = m_parts.editors;
    add(menu, tr("&Undo"), QKeySequence::Undo, Needs::File, [=] { editors->current()->code()->undo(); });
    add(menu, tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Needs::File,
        [=] { editors->current()->code()->redo(); });
    menu->addSeparator();
    add(menu, tr("Cu&t"), QKeySequence::Cut, Needs::Project, [this] { editText("cut"); });
    add(menu, tr("&Copy"), {}, Needs::Project, [this] { editText("copy"); });
    add(menu, tr("&Paste"), QKeySequence::Paste, Needs::Project, [this] { editText("paste"); });
    menu->addSeparator();
    add(menu, tr("&Find…"), QKeySequence::Find, Needs::File, [=] { editors->findBar()->open(false); });
    add(menu, tr("Find &Next"), Qt::Key_F3, Needs::File, [=] { editors->findBar()->step(true); });
    add(menu, tr("Find Pre&vious"), Qt::SHIFT | Qt::Key_F3, Needs::File,
        [=] { editors->findBar()->step(false); });
    add(menu, tr("R&eplace…"), Qt::CTRL | Qt::Key_H, Needs::File, [=] { editors->findBar()->open(true); });
    add(menu, tr("&Search the Project…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F, Needs::Project, [this, editors] {
        m_parts.bridge.requestPanel(Panel::Search);
        m_parts.search->begin(editors->current() ? editors->current()->code()->selectedText() : QString());
    });
    menu->addSeparator();
    add(menu, tr("Toggle Co&mment"), Qt::CTRL | Qt::Key_Slash, Needs::File, [this, editors] {
        if (!editors->current()->code()->toggleComment())
            m_parts.bridge.announce(tr("A comment cannot stand here."));
    });
    add(menu, tr("C&omplete"), Qt::CTRL | Qt::Key_Space, Needs::File, [=] {
        editors->current()->setFocus();
        editors->completions()->offer();
    });
    add(menu, tr("Go to &Definition"), Qt::Key_F12, Needs::File,
        [=] { editors->goToDefinition(editors->current()->code()->position()); });
    add(menu, tr("Go to &Line…"), Qt::CTRL | Qt::Key_G, Needs::File, [this] { quickOpen(":"); });
}

void Menus::addViewMenu() {
    QMenu* menu = m_bar->addMenu(tr("&View"));
    EditorTabs* editors = m_parts.editors;
    const auto addPanels = [&](Qt::Modifier modifier, const QList<std::pair<Panel, QString>>& panels) {
        for (int i = 0; i < panels.size(); ++i)
            add(menu, panels[i].second, modifier | static_cast<Qt::Key>(Qt::Key_1 + i), Needs::Project,
                [this, panel = panels[i].first] { m_parts.bridge.requestPanel(panel); });
        menu->addSeparator();
    };
    addPanels(Qt::CTRL, {{Panel::Compiled, tr("Compiled")},
                         {Panel::Plan, tr("Plan")},
                         {Panel::Rows, tr("Rows")},
                         {Panel::Config, tr("Config")}});
    addPanels(Qt::ALT, {{Panel::Calendar, tr("Calendar")},
                        {Panel::Overview, tr("Overview")},
                        {Panel::Lineage, tr("Lineage")},
                        {Panel::Runs, tr("Runs")},
                        {Panel::Problems, tr("Problems")}});
    add(menu, tr("Editor"), toEditor, Needs::File, [=] { editors->current()->setFocus(); });
    add(menu, tr("Filter Models"), Qt::CTRL | Qt::Key_L, Needs::Project,
        [this] { m_parts.models->focusFilter(); });
    add(menu, tr("Next File"), Qt::CTRL | Qt::Key_Tab, Needs::File, [=] { editors->showNext(1); });
    add(menu, tr("Previous File"), Qt::CTRL | Qt::SHIFT | Qt::Key_Tab, Needs::File,
        [=] { editors->showNext(-1); });
    add(menu, tr("Fold or Unfold All"), {}, Needs::File, [=] { editors->current()->code()->foldAll(true); });
    menu->addSeparator();
    addThemes(menu->addMenu(tr("Theme")));
    m_docks = menu->addMenu(tr("Docks"));
}

void Menus::addThemes(QMenu* menu) {
    auto* group = new QActionGroup(menu);
    const QList<std::pair<theme::Mode, QString>> modes{{theme::Mode::System, tr("As the System")},
                                                       {theme::Mode::Light, tr("Light")},
                                                       {theme::Mode::Dark, tr("Dark")}};
    for (const auto& choice : modes) {
        QAction* action = add(menu, choice.second, {}, Needs::Nothing, [mode = choice.first] {
            remembered::setThemeMode(mode);
            theme::apply(mode);
        });
        action->setCheckable(true);
        action->setChecked(choice.first == theme::mode());
        group->addAction(action);
    }
}

void Menus::addDocks(const QList<QDockWidget*>& docks) {
    for (const QDockWidget* dock : docks)
        m_docks->addAction(dock->toggleViewAction());
    m_docks->addSeparator();
    add(m_docks, tr("Reset the Layout"), {}, Needs::Project, [this] { emit layoutResetRequested(); });
}

void Menus::addModelMenu() {
    QMenu* menu = m_bar->addMenu(tr("&Model"));
    const auto runner = [this](Command command, design::Reach reach = design::Reach::Alone) {
        return [this, command, reach] { m_parts.nodes.run(m_parts.bridge.currentModel(), command, reach); };
    };
    const auto forProject = [this](Command command) {
        return [this, command] { m_parts.tools.runs.start({.command = command}); };
    };
    m_run = add(menu, tr("&Run"), Qt::CTRL | Qt::Key_R, Needs::Model, runner(Command::Run));
    add(menu, tr("&Build"), Qt::CTRL | Qt::Key_B, Needs::Model, runner(Command::Build));
    add(menu, tr("&Test"), Qt::CTRL | Qt::Key_T, Needs::Model, runner(Command::Test));
    add(menu, tr("Build with Its &Parents"), {}, Needs::Model,
        runner(Command::Build, design::Reach::Upstream));
    add(menu, tr("Build with Its &Children"), {}, Needs::Model,
        runner(Command::Build, design::Reach::Downstream));
    add(menu, tr("Rebuild in &Full…"), {}, Needs::Model,
        [this] { m_parts.tools.actions.rebuild(m_parts.bridge.currentModel()); });
    menu->addSeparator();
    add(menu, tr("Run the Project"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, Needs::Workspace,
        forProject(Command::Run));
    add(menu, tr("Build the Project"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, Needs::Workspace,
        forProject(Command::Build));
    m_runChoices->addActions(menu->actions().mid(1));
    m_check = add(menu, tr("Chec&k the Project"), Qt::CTRL | Qt::Key_K, Needs::Workspace,
                  [this] { m_parts.problems->check(); });
    menu->addSeparator();
    add(menu, tr("Show Its Ro&ws"), Qt::Key_F9, Needs::Model, [this] {
        m_parts.bridge.requestPanel(Panel::Rows);
        m_parts.rows->fetch();
    });
    add(menu, tr("Re&name…"), Qt::Key_F2, Needs::Model,
        [this] { m_parts.nodes.rename(m_parts.bridge.currentModel()); });
    add(menu, tr("&Delete…"), {}, Needs::Model,
        [this] { m_parts.nodes.remove(m_parts.bridge.currentModel()); });
}

void Menus::addHelpMenu() {
    QMenu* menu = m_bar->addMenu(tr("&Help"));
    add(menu, tr("Open the &Demo"), {}, Needs::Nothing, [this] { m_parts.projects.openDemo(); });
    add(menu, tr("&About Daybook"), {}, Needs::Nothing, [this] {
        ask(m_parts.window, tr("Daybook %1").arg(QApplication::applicationVersion()),
            tr("Design and backfill time-batched dbt models.\nFree software under the GNU General Public License, version 3."));
    });
}

void Menus::listRecent(QMenu* menu) {
    menu->clear();
    for (const QString& folder : remembered::recentProjects())
        menu->addAction(plainCaption(QDir::toNativeSeparators(folder)), this,
                        [this, folder] { m_parts.projects.openFolder(folder); });
    menu->addSeparator();
    menu->addAction(tr("The Demo"), this, [this] { m_parts.projects.openDemo(); });
    menu->addAction(tr("Another…"), this, [this] { m_parts.projects.askForFolder(); });
}

void Menus::listTargets() {
    m_target->clear();
    Projects* projects = &m_parts.projects;
    if (const Workspace* workspace = m_parts.bridge.workspace())
        m_targetNames = workspace->manifest->targetNames;
    for (const std::string& name : m_targetNames) {
        QAction* action =
            m_target->addAction(plainCaption(toQt(name)), this, [=] { projects->useTarget(name); });
        action->setCheckable(true);
        action->setChecked(name == m_parts.bridge.targetName());
    }
    m_target->addSeparator();
    m_target->addAction(tr("&Edit This Target…"), this, [=] { projects->editTarget(false); });
    m_target->addAction(tr("&New Target…"), this, [=] { projects->editTarget(true); });
    m_target->addAction(tr("&Vars…"), this, [=] { projects->editVars(); });
}

void Menus::editText(const char* slot) {
    QWidget* focused = QApplication::focusWidget();
    if (focused && focused->metaObject()->indexOfSlot(QByteArray(slot) + "()") >= 0)
        QMetaObject::invokeMethod(focused, slot);
}

void Menus::quickOpen(const QString& typed) {
    const FileEditor* current = m_parts.editors->current();
    m_parts.quickOpen->begin(m_parts.watcher.files(), current ? current->file() : "", typed);
}

void Menus::refresh() {
    const Bridge& bridge = m_parts.bridge;
    const std::map<Needs, bool> met{{Needs::Nothing, true},
                                    {Needs::Project, bridge.isOpen()},
                                    {Needs::Workspace, bridge.workspace() != nullptr},
                                    {Needs::File, m_parts.editors->current() != nullptr},
                                    {Needs::Model, bridge.currentNode() != nullptr}};
    for (const auto& [action, needs] : m_actions)
        action->setEnabled(met.at(needs));
    m_target->menuAction()->setEnabled(bridge.isOpen());
    if (!bridge.isOpen())
        m_targetNames.clear();
}

} // namespace daybook
