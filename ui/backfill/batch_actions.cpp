#include "ui/backfill/batch_actions.h"

#include "base/containers.h"
#include "design/node_requests.h"
#include "ui/backfill/batch_tools.h"
#include "ui/backfill/plan_dialog.h"
#include "ui/backfill/sequels.h"
#include "ui/calendar/wording.h"
#include "ui/theme/controls.h"
#include "ui/theme/modal.h"

namespace daybook {
namespace {

QString consentCaption(const RunRequest& consent) {
    if (consent.command == Command::Backfill)
        return BatchActions::tr("Delete and backfill");
    return consent.fullRefresh ? BatchActions::tr("Delete and rebuild")
                               : BatchActions::tr("Delete and run again");
}

} // namespace

BatchActions::BatchActions(BatchTools& tools, QWidget* window) : m_tools(tools), m_window(window) {
    backfill = make({}, "backfill", {Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter},
                    [this] { startBackfill(m_tools.picks.picked(), false); });
    plan = make(tr("Plan a Backfill…"), "list", {Qt::CTRL | Qt::SHIFT | Qt::Key_Return},
                [this] { startBackfill(m_tools.picks.picked(), true); });
    fillAll = make(tr("Fill All Missing…"), {}, {}, [this] { startBackfill(missingIn(true), true); });
    retry = make(tr("Retry All That Failed"), {}, {},
                 [this] { m_tools.runs.start({.command = Command::Retry}); });
    stop = make(tr("Stop"), "stop", {Qt::CTRL | Qt::Key_Period}, [this] {
        m_planner.cancel();
        m_tools.runs.stop();
    });
    recount = make(tr("Count Again"), "refresh", {Qt::Key_F5}, [this] { m_tools.calendars.recount(); });
    selectMissing = make(tr("Select Missing"), {}, {Qt::Key_M},
                         [this] { m_tools.pickAndShow(missingIn(m_wholeProject)); });
    nextGap = make(tr("Next Gap"), {}, {Qt::Key_N}, [this] { goToGap(true); });
    previousGap = make(tr("Previous Gap"), {}, {Qt::SHIFT | Qt::Key_N}, [this] { goToGap(false); });
    for (QAction* plainKey : {selectMissing, nextGap, previousGap})
        plainKey->setShortcutContext(Qt::WidgetShortcut);

    connect(&tools.picks, &Picks::changed, this, &BatchActions::refresh);
    connect(&tools.calendars, &Calendars::changed, this, &BatchActions::refresh);
    connect(&tools.runs, &RunQueue::changed, this, &BatchActions::refresh);
    connect(&tools.bridge, &Bridge::currentModelChanged, this, &BatchActions::refresh);
    connect(&m_planner, &Worker::busyChanged, this, &BatchActions::refresh);
    refresh();
}

QAction* BatchActions::make(const QString& text, const QString& icon, const QList<QKeySequence>& keys,
                            const std::function<void()>& act) {
    auto* action = new QAction(icon.isEmpty() ? QIcon() : theme::icon(icon), text, this);
    action->setShortcuts(keys);
    connect(action, &QAction::triggered, this, act);
    return action;
}

QList<QAction*> BatchActions::all() const {
    return {backfill, plan, fillAll, retry, stop, recount, selectMissing, nextGap, previousGap};
}

void BatchActions::setWholeProject(bool wholeProject) {
    m_wholeProject = wholeProject;
    refresh();
}

void BatchActions::refresh() {
    const Workspace* workspace = m_tools.bridge.workspace();
    const bool picked = workspace && m_tools.picks.size() > 0;
    if (m_planner.busy())
        backfill->setText(tr("Planning…"));
    else if (picked)
        backfill->setText(plainCaption(tr("Backfill %1 on %2")
                                           .arg(m_tools.picks.picked().size() > 1
                                                    ? Wording::batches(m_tools.picks.size(), {})
                                                    : m_tools.describe(m_tools.picks.picked()),
                                                toQt(workspace->dialect().target().name))));
    else
        backfill->setText(tr("Backfill"));
    backfill->setEnabled(picked && !m_planner.busy());
    plan->setEnabled(backfill->isEnabled());
    retry->setEnabled(workspace != nullptr);
    stop->setEnabled(m_planner.busy() || (m_tools.runs.busy() && !m_tools.runs.stopping()));
    recount->setEnabled(!m_tools.calendars.all().empty());

    const auto lacksSome = [](const ShownCalendar* calendar) { return calendar->total(State::Missing) > 0; };
    const auto hasStops = [](const ShownCalendar* calendar) {
        return !calendar->gaps.empty() || !calendar->failed.empty();
    };
    const auto inScope = m_tools.calendarsIn(m_wholeProject);
    fillAll->setEnabled(!m_planner.busy() && std::ranges::any_of(m_tools.calendarsIn(true), lacksSome));
    selectMissing->setEnabled(std::ranges::any_of(inScope, lacksSome));
    nextGap->setEnabled(std::ranges::any_of(inScope, hasStops));
    previousGap->setEnabled(nextGap->isEnabled());
}

Picked BatchActions::missingIn(bool wholeProject) const {
    Picked missing;
    for (const ShownCalendar* calendar : m_tools.calendarsIn(wholeProject))
        if (calendar->total(State::Missing) > 0)
            missing[calendar->node] = calendar->inState(State::Missing);
    return missing;
}

void BatchActions::goToGap(bool forward) {
    const std::vector<Spot> stops = m_tools.stopsIn(m_wholeProject);
    if (stops.empty())
        return;
    const ShownCalendar* current = m_tools.calendars.current();
    const auto placeOf = [&](const ShownCalendar* calendar, Batch batch) {
        return std::pair(calendar ? calendar - m_tools.calendars.all().data() : -1, batch);
    };
    const auto start = [&](const Spot& spot) { return placeOf(spot.calendar, spot.batches.first); };
    const auto here =
        placeOf(current, m_tools.bridge.chosenBatch().value_or(std::numeric_limits<Batch>::min()));
    if (forward) {
        const auto next = std::ranges::upper_bound(stops, here, {}, start);
        m_tools.goTo(next == stops.end() ? stops.front() : *next);
    } else {
        const auto next = std::ranges::lower_bound(stops, here, {}, start);
        m_tools.goTo(next == stops.begin() ? stops.back() : *std::prev(next));
    }
}

void BatchActions::startBackfill(const Picked& picked, bool showPlan) {
    std::map<std::string, Timeline> timelines;
    for (const auto& [node, batches] : picked)
        if (const ShownCalendar* calendar = m_tools.calendars.find(node))
            timelines[node] = calendar->timeline;
    m_tools.bridge.whenSaved(
        this, [this, choice = BackfillChoice{picked, timelines}, showPlan](const Workspace& workspace) {
            m_planner.start(
                [workspace, choice](std::stop_token stop) {
                    return planBackfill(workspace, choice, std::move(stop));
                },
                [this, showPlan](BackfillPlan made) { offer(std::move(made), showPlan); });
        });
}

void BatchActions::offer(BackfillPlan made, bool showPlan) {
    if (!showPlan && made.onlyAdds())
        return carryOut(made);
    auto* dialog = new PlanDialog(m_tools, std::move(made), m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { carryOut(dialog->plan()); });
    dialog->open();
}

void BatchActions::carryOut(const BackfillPlan& made) {
    if (m_tools.picks.picked() == made.choice.batches)
        m_tools.picks.set({});
    m_tools.runs.enqueue(made.order());
}

void BatchActions::confirmHeld() {
    if (const auto& last = m_tools.runs.report(); !last || !last->summary || heldJobs(*last).empty())
        return;
    const RunReport report = *m_tools.runs.report(); // another run may end while the question is open
    QStringList lines;
    const std::vector<JobFinished> held = heldJobs(report);
    for (const JobFinished& job : held) {
        const std::optional<Timeline>& timeline = report.progress.byNode().at(job.node).timeline;
        const BatchSet batches = valueAt(report.summary->held, job.node);
        lines << tr("%1: %2").arg(toQt(job.name), timeline && !batches.empty()
                                                      ? toQt(batchListText(batches, *timeline)).left(200)
                                                      : toQt(maskSecrets(job.message)));
    }
    for (const std::string& reason : report.progress.holdReasons())
        lines << QString() << Wording::sentence(reason);
    const QString target = toQt(report.order.workspace.dialect().target().name);
    const std::vector<RunRequest> consents = consentsFor(report);
    const QString what = held.size() == report.summary->held.size() ? m_tools.describe(report.summary->held)
                                                                    : Wording::models(std::ssize(held));
    if (askWarily(m_window, tr("Let %1 on %2 delete rows that may not be recoverable?").arg(what, target),
                  lines.join('\n'), {consentCaption(consents.front())}) != 0)
        return;
    for (const RunRequest& consent : consents)
        m_tools.runs.enqueue({report.order.workspace, consent});
    // What waited for the held batches follows them, and has a consent of its own to ask for.
    if (report.summary->attempts.contains(Outcome::Skipped) ||
        std::ranges::count(report.summary->jobs, Outcome::Skipped, &JobFinished::outcome) > 0)
        m_tools.runs.enqueue({report.order.workspace, retryOf(report)});
}

void BatchActions::retryLast() {
    if (const auto& report = m_tools.runs.report(); report && report->summary)
        m_tools.runs.start(retryOf(*report));
}

void BatchActions::rebuild(const std::string& node) {
    m_tools.bridge.whenSaved(this, [this, node](const Workspace& workspace) {
        if (const auto index = workspace.manifest->find(node))
            confirmRebuild(workspace, *index);
    });
}

void BatchActions::confirmRebuild(const Workspace& workspace, NodeIndex index) {
    const Node& node = workspace.manifest->node(index);
    if (node.config.fullRefresh == false) {
        ask(m_window, tr("%1 cannot be rebuilt").arg(toQt(node.name)),
            tr("Its config sets full_refresh to false. Remove that, or backfill its batches instead."));
        return;
    }
    const BatchRange range = node.isMicrobatch() ? m_tools.picks.of(node.id).span() : BatchRange();
    QString body = tr("All of its rows are made again from its inputs, as by --full-refresh.");
    QStringList choices{tr("Rebuild")};
    if (!range.empty()) {
        body += "\n\n" +
                tr("A rebuild of the selection keeps only %1, and is held if the table has other batches.")
                    .arg(Wording::span(node.config.batching->timeline, range));
        choices.prepend(tr("Only the selection"));
    }
    const int answer = askWarily(
        m_window, tr("Rebuild %1 on %2?").arg(toQt(node.name), toQt(workspace.dialect().target().name)), body,
        choices);
    if (answer < 0)
        return;
    RunRequest request = design::requestFor(*workspace.manifest, index, Command::Run);
    request.fullRefresh = true;
    if (answer == 0 && !range.empty()) {
        const Window window = node.config.batching->timeline.window(range);
        request.eventTimeStart = utcText(window.start);
        request.eventTimeEnd = utcText(window.end);
    }
    m_tools.runs.start(request);
}

} // namespace daybook
