#include "ui/preview/plan_view.h"

#include "base/text.h"
#include "design/node_requests.h"
#include "plan/plan_text.h"

#include <QClipboard>
#include <QGuiApplication>

namespace daybook {
namespace {

struct WrittenPlan {
    std::string text;
    std::int64_t statements = 0;
};

Result<WrittenPlan> writePlan(const Workspace& workspace, const RunRequest& request, std::stop_token stop) {
    TRY_ASSIGN(const PreparedRun run, prepareRun(workspace, request, std::move(stop)));
    WrittenPlan written{planText(run.plan)};
    for (const Job& job : run.plan.jobs)
        for (const Step& step : job.steps)
            written.statements += std::ssize(step.statements);
    if (run.plan.jobs.empty())
        return fail("a run builds nothing for this");
    return written;
}

} // namespace

PlanView::PlanView(Preview& preview, SqlView* sql)
    : AskingView(preview,
                 {"list", tr("See every statement"),
                  tr("Planning looks at the warehouse, and changes nothing."), tr("Show the plan")},
                 sql, false),
      m_sql(sql) {
    sql->setObjectName("plan");
    addTool("copy", tr("Copy the plan"), [this] {
        QGuiApplication::clipboard()->setText(m_sql->text());
        this->preview().bridge().announce(tr("The plan is on the clipboard."));
    });
}

void PlanView::showEvent(QShowEvent*) {
    fetchIfFree();
}

void PlanView::reset() {
    AskingView::reset();
    fetchIfFree();
}

void PlanView::fetchIfFree() {
    const Workspace* workspace = preview().bridge().workspace();
    if (isVisible() && idle() && workspace && !workspace->dialect().capabilities().scansCostMoney)
        fetch();
}

void PlanView::start(const Workspace& workspace, NodeIndex node) {
    RunRequest request = design::requestFor(*workspace.manifest, node, Command::Run);
    request.preview = true;
    const Node& model = workspace.manifest->node(node);
    if (const auto batch = design::previewedBatch(workspace, model, preview().choice())) {
        request.command = Command::Backfill;
        request.batches[model.id].add(*batch);
    }
    m_sql->setFlavour(workspace.dialect().flavour());
    worker().start([workspace, request](std::stop_token stop) { return writePlan(workspace, request, stop); },
                   [this](const Result<WrittenPlan>& plan) {
                       if (!plan)
                           return showFailure(plan.error());
                       m_sql->changeTo(plan->text);
                       showAnswer(toQt(counted(plan->statements, "statement")));
                   });
}

} // namespace daybook
