#include "ui/shell/main_window.h"

#include "dialect/warehouse_types.h"
#include "ui/backfill/remedies.h"
#include "ui/backfill/run_bar.h"
#include "ui/calendar/calendar_panel.h"
#include "ui/config/config_view.h"
#include "ui/lineage/lineage_panel.h"
#include "ui/overview/overview_panel.h"
#include "ui/preview/compiled_view.h"
#include "ui/projects/welcome_view.h"
#include "ui/runs/runs_panel.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/top_bar.h"
#include "ui/theme/banner.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/segments.h"

#include <QCloseEvent>
#include <QScreen>
#include <QSettings>

#include <algorithm>
#include <array>
#include <utility>

namespace daybook {
namespace {

/// Shows while the warehouse cannot be reached and the target's password is empty, as on the day after one
/// was typed and not kept.
Banner* makePasswordPrompt(Parts& parts) {
    auto* banner = new Banner;
    QObject::connect(&parts.tools.calendars, &Calendars::changed, banner, [&parts, banner] {
        const Workspace* workspace = parts.bridge.workspace();
        const auto blank = [](const auto& key) { return isSecretKey(key.first) && key.second.empty(); };
        if (!workspace || !parts.tools.calendars.unreachable() ||
            std::ranges::none_of(workspace->dialect().target().keys, blank))
            return banner->hide();
        banner->present(theme::Tone::Accent,
                        MainWindow::tr("The target %1 has no password.").arg(toQt(parts.bridge.targetName())),
                        {{MainWindow::tr("Enter it…"), [&parts] { parts.projects.editTarget(false); }}});
    });
    return banner;
}

} // namespace

MainWindow::MainWindow()
    : m_parts(this), m_menus(m_parts), m_pages(new QStackedWidget), m_working(new EmptyState),
      m_loadError(new Banner) {
    setWindowIcon(theme::appIcon());
    setMenuWidget(new TopBar(m_parts, m_menus));
    setStatusBar(new StatusBar(m_parts));
    m_pages->addWidget(new WelcomeView(m_parts.projects));
    m_pages->addWidget(makeWorkbench());
    m_pages->addWidget(m_working);
    setCentralWidget(m_pages);
    if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
        const QSize roomy(1560, 960);
        resize(roomy.boundedTo(screen()->availableSize()));
        if (size() != roomy)
            setWindowState(Qt::WindowMaximized);
    }

    m_menus.addDocks(m_docks);
    connect(&m_menus, &Menus::layoutResetRequested, this, &MainWindow::resetLayout);
    connect(&m_parts.bridge, &Bridge::folderChanged, this, &MainWindow::followProject);
    connect(&m_parts.bridge, &Bridge::projectChanged, this, &MainWindow::showLoadError);
    connect(&m_parts.bridge, &Bridge::workspaceChanged, this, [this] {
        if (!m_parts.bridge.loadError())
            m_loadError->hide();
    });
    connect(&m_parts.projects, &Projects::working, this, [this](const QString& what) {
        m_working->present("clock", what);
        what.isEmpty() ? followProject() : m_pages->setCurrentWidget(m_working);
    });
    followProject();
}

/// Qt would delete the widgets only after the parts that they refer to.
MainWindow::~MainWindow() {
    m_parts.editors->disconnect();
    delete m_pages;
}

QWidget* MainWindow::makeWorkbench() {
    m_workbench = new QMainWindow;
    m_workbench->setWindowFlags(Qt::Widget);
    m_workbench->setContextMenuPolicy(Qt::PreventContextMenu);
    m_workbench->setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    m_workbench->setDockOptions(AnimatedDocks | AllowNestedDocks);
    m_workbench->setCentralWidget(m_parts.editors);
    m_docks = {makeModelsDock(), makePreviewDock(), makePanelsDock()};
    resetLayout();
    auto* page = new QWidget;
    QVBoxLayout* column = flushColumn(page);
    column->addWidget(m_loadError);
    column->addWidget(makePasswordPrompt(m_parts));
    column->addWidget(m_workbench, 1);
    return page;
}

QDockWidget* MainWindow::makeModelsDock() {
    auto* dock = new QDockWidget(tr("Models"), m_workbench);
    dock->setObjectName("modelsDock");
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    auto* title = new QWidget;
    QHBoxLayout* row = addBar(flushColumn(title));
    setRole(row->parentWidget(), "side");
    auto* kinds = new Segments({tr("Models"), tr("Files")});
    QToolButton* add = makeIconButton("plus", tr("New model or file"));
    row->addWidget(kinds);
    row->addStretch();
    row->addWidget(add);
    dock->setTitleBarWidget(title);
    dock->setWidget(m_parts.models);
    connect(kinds, &Segments::chosen, this, [this](int index) { m_parts.models->showFiles(index == 1); });
    connect(add, &QToolButton::clicked, this,
            [this, add] { m_parts.nodes.popUpMenu({}, add->mapToGlobal(add->rect().bottomLeft())); });
    return dock;
}

TabDock* MainWindow::makePreviewDock() {
    auto* dock = new TabDock("previewDock", tr("Preview"), m_workbench);
    dock->addPanel(Panel::Compiled, tr("Compiled"), new CompiledView(m_parts.preview));
    dock->addPanel(Panel::Plan, tr("Plan"), m_parts.plan);
    dock->addPanel(Panel::Rows, tr("Rows"), m_parts.rows);
    dock->addPanel(Panel::Config, tr("Config"), new ConfigView(m_parts.preview));
    QLabel* model = makeLabel({}, theme::Font::Caption);
    model->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    model->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    dock->titleRow()->addWidget(model, 1);
    connect(&m_parts.bridge, &Bridge::panelRequested, dock, &TabDock::showPanel);
    connect(&m_parts.preview, &Preview::changed, model, [this, model] {
        const Node* node = m_parts.bridge.currentNode();
        model->setText(node ? toQt(node->name) : QString());
    });
    return dock;
}

TabDock* MainWindow::makePanelsDock() {
    auto* dock = new TabDock("panelsDock", tr("Calendar and Runs"), m_workbench);
    auto* lineage = new LineagePanel(m_parts.bridge, m_parts.tools.calendars);
    dock->addPanel(Panel::Calendar, tr("Calendar"), new CalendarPanel(m_parts.tools));
    dock->addPanel(Panel::Overview, tr("Overview"), new OverviewPanel(m_parts.tools));
    dock->addPanel(Panel::Lineage, tr("Lineage"), lineage);
    dock->addPanel(Panel::Runs, tr("Runs"), new RunsPanel(m_parts.tools));
    dock->addPanel(Panel::Problems, tr("Problems"), m_parts.problems);
    dock->addPanel(Panel::Search, tr("Search"), m_parts.search);
    dock->titleRow()->addWidget(new RunBar(m_parts.tools), 1);
    connect(&m_parts.bridge, &Bridge::panelRequested, dock, &TabDock::showPanel);
    connect(lineage->view(), &LineageView::menuRequested, &m_parts.nodes, &NodeCommands::popUpMenu);
    connect(m_parts.problems, &ProblemsPanel::changed, dock, [this, dock] {
        const std::size_t count = m_parts.problems->problems().size();
        dock->setPanelTitle(Panel::Problems, count == 0 ? tr("Problems") : tr("Problems · %1").arg(count));
    });
    return dock;
}

void MainWindow::resetLayout() {
    const std::array areas{Qt::LeftDockWidgetArea, Qt::RightDockWidgetArea, Qt::BottomDockWidgetArea};
    for (int i = 0; i < m_docks.size(); ++i) {
        m_workbench->addDockWidget(areas[i], m_docks[i]);
        m_docks[i]->show();
    }
    const int list = std::clamp(width() / 6, 236, 300);
    m_workbench->resizeDocks(m_docks.first(2), {list, (width() - list) / 2}, Qt::Horizontal);
    m_workbench->resizeDocks({m_docks[2]}, {std::min(height() * 44 / 100, 400)}, Qt::Vertical);
}

void MainWindow::followProject() {
    const bool open = m_parts.bridge.isOpen();
    m_pages->setCurrentIndex(open ? 1 : 0);
    statusBar()->setVisible(open);
    setWindowTitle(open ? tr("%1 – Daybook").arg(pathText(m_parts.bridge.options().projectDir.filename()))
                        : tr("Daybook"));
    if (open && !std::exchange(m_laidOut, true) &&
        !m_workbench->restoreState(QSettings().value("docks").toByteArray()))
        resetLayout();
}

/// Not for an error in unsaved text, which the preview shows without moving the editor.
void MainWindow::showLoadError() {
    const auto& error = m_parts.bridge.loadError();
    if (!error)
        return m_loadError->hide();
    Projects* projects = &m_parts.projects;
    std::vector<Remedy> remedies;
    if (const auto& files = m_parts.watcher.files(); std::ranges::count(files, "dbt_project.yml") == 0)
        remedies = {{tr("Make a project here…"),
                     [this, projects] { projects->create(pathText(m_parts.bridge.options().projectDir)); }},
                    {tr("Open another…"), [projects] { projects->askForFolder(); }}};
    else if (error->file.empty() || error->file.ends_with("profiles.yml"))
        remedies = {{tr("Set up the target…"), [projects] { projects->editTarget(false); }}};
    if (error->span.line > 0)
        remedies.push_back(wayTo(m_parts.bridge, *error));
    m_loadError->present(theme::Tone::Danger, toQt(toText(*error)), remedies);
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ThemeChange && theme::mode() == theme::Mode::System)
        theme::apply(theme::Mode::System);
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    if (!m_parts.bridge.isOpen())
        return event->accept();
    settings.setValue("docks", m_workbench->saveState());
    event->ignore();
    m_parts.projects.close(
        [this] { QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection); });
}

} // namespace daybook
