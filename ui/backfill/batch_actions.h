#pragma once

#include "ui/backfill/backfill_plan.h"
#include "ui/bridge/worker.h"

#include <QAction>

namespace daybook {

class BatchTools;

/// What the user can do to batches, for menus, buttons and keys. Their text and whether they are enabled
/// follow the selection and the runs.
class BatchActions : public QObject {
    Q_OBJECT
public:
    BatchActions(BatchTools& tools, QWidget* window);

    QAction* backfill;
    QAction* plan;
    QAction* fillAll;
    QAction* retry;
    QAction* stop;
    QAction* recount;
    QAction* selectMissing;
    QAction* nextGap;
    QAction* previousGap;

    /// In the order of a menu.
    QList<QAction*> all() const;

    /// While the overview is in front, looking for gaps covers every model.
    void setWholeProject(bool wholeProject);
    /// Asks once, and runs the last run's held batches again with the consent to delete.
    void confirmHeld();
    /// Retries only the nodes of the last run.
    void retryLast();
    /// Asks first, and offers to keep to the node's selected batches if it has some.
    void rebuild(const std::string& node);

private:
    QAction* make(const QString& text, const QString& icon, const QList<QKeySequence>& keys,
                  const std::function<void()>& act);
    void refresh();
    Picked missingIn(bool wholeProject) const;
    void startBackfill(const Picked& picked, bool showPlan);
    void offer(BackfillPlan made, bool showPlan);
    void carryOut(const BackfillPlan& made);
    void confirmRebuild(const Workspace& workspace, NodeIndex index);
    void goToGap(bool forward);

    BatchTools& m_tools;
    QWidget* m_window;
    bool m_wholeProject = false;
    Worker m_planner;
};

} // namespace daybook
