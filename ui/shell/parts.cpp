#include "ui/shell/parts.h"

#include "ui/theme/modal.h"

namespace daybook {

Parts::Parts(QWidget* window)
    : window(window), tools(bridge, window), preview(bridge), watcher(bridge),
      editors(new EditorTabs(bridge, window)),
      projects(bridge, *editors, window, [this] { return mayLeave(); }), nodes(tools, *editors, window),
      models(new ModelList(bridge, tools.calendars, watcher)), plan(new PlanView(preview)),
      rows(new RowsView(preview)), problems(new ProblemsPanel(preview)), search(new SearchPanel(bridge)),
      quickOpen(new QuickOpen(bridge, window)) {
    QObject::connect(editors, &EditorTabs::fileSaved, &watcher, &ProjectWatcher::scan);
    QObject::connect(&nodes, &NodeCommands::filesWritten, &watcher, &ProjectWatcher::scan);
    QObject::connect(&watcher, &ProjectWatcher::filesChanged, editors, &EditorTabs::checkDisk);
    QObject::connect(problems, &ProblemsPanel::changed, editors,
                     [this] { editors->showProblems(problems->problems()); });
    QObject::connect(models, &ModelList::menuRequested, &nodes, &NodeCommands::popUpMenu);
    QObject::connect(editors, &EditorTabs::currentChanged, &watcher, [this] {
        std::vector<std::string> files;
        for (const FileEditor* editor : editors->editors())
            files.push_back(editor->file());
        watcher.setOpenFiles(std::move(files));
    });
    editors->emptyState()->present("code", QObject::tr("No file is open"),
                                   QObject::tr("Choose a model in the list, or press Ctrl+P to find a file."),
                                   {QObject::tr("New model from a table…"), [this] { nodes.newModel(); }});
    models->emptyState()->present("table", QObject::tr("No models yet"), {},
                                  {QObject::tr("New model…"), [this] { nodes.newModel(); }});
}

bool Parts::mayLeave() {
    if (!tools.runs.busy() || tools.runs.stopping())
        return true;
    if (ask(window, QObject::tr("Stop the run?"),
            QObject::tr("Batches that have landed stay. Those under way are rolled back."),
            {QObject::tr("Stop it")}) != 0)
        return false;
    tools.runs.stop();
    return true;
}

} // namespace daybook
