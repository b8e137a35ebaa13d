#pragma once

#include "ui/backfill/batch_tools.h"
#include "ui/models/model_list.h"
#include "ui/models/node_commands.h"
#include "ui/preview/plan_view.h"
#include "ui/preview/rows_view.h"
#include "ui/problems/problems_panel.h"
#include "ui/projects/projects.h"
#include "ui/search/quick_open.h"
#include "ui/search/search_panel.h"

namespace daybook {

/// The parts of a window that its menus and bars act on. The window owns the widgets.
struct Parts {
    explicit Parts(QWidget* window);

    /// Asks to stop a run that is under way. True if there is none, or the user agrees.
    bool mayLeave();

    QWidget* window;
    Bridge bridge;
    BatchTools tools;
    Preview preview;
    ProjectWatcher watcher;
    EditorTabs* editors;
    Projects projects;
    NodeCommands nodes;
    ModelList* models;
    PlanView* plan;
    RowsView* rows;
    ProblemsPanel* problems;
    SearchPanel* search;
    QuickOpen* quickOpen;
};

} // namespace daybook
