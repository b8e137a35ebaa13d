#include "ui/backfill/batch_tools.h"

#include "ui/calendar/wording.h"

#include <QScopedValueRollback>

namespace daybook {

BatchTools::BatchTools(Bridge& projectBridge, QWidget* window)
    : bridge(projectBridge), calendars(bridge), picks(calendars.all()), history(bridge), runs(bridge),
      actions(*this, window) {
    connect(&bridge, &Bridge::currentModelChanged, this, &BatchTools::followBridge);
    connect(&bridge, &Bridge::chosenBatchChanged, this, &BatchTools::followBridge);
    connect(&bridge, &Bridge::projectChanged, this, [this] {
        if (runs.report() && !calendars.areOf(runs.report()->order.workspace))
            runs.dismissReport();
    });
    connect(&calendars, &Calendars::changed, &picks, &Picks::dropWhatIsGone);
    connect(&runs, &RunQueue::changed, this, &BatchTools::showActivity);
    connect(&runs, &RunQueue::progressed, this, &BatchTools::showActivity);
    connect(&runs, &RunQueue::finished, this, &BatchTools::finishRun);
    connect(&history, &HistoryWatch::changed, this, [this] {
        if (!runs.busy() && !calendars.counting() && !calendars.loading())
            calendars.reloadCache();
    });
    connect(&history, &HistoryWatch::runsEnded, this, [this] {
        if (!runs.busy())
            calendars.recount();
    });
}

std::vector<const ShownCalendar*> BatchTools::calendarsIn(bool wholeProject) const {
    std::vector<const ShownCalendar*> found;
    for (const ShownCalendar& calendar : calendars.all())
        if (wholeProject || calendar.node == bridge.currentModel())
            found.push_back(&calendar);
    return found;
}

Picked BatchTools::gapsIn(bool wholeProject) const {
    Picked gaps;
    for (const ShownCalendar* calendar : calendarsIn(wholeProject))
        if (!calendar->gaps.empty())
            gaps[calendar->node] = calendar->gaps;
    return gaps;
}

std::vector<Spot> BatchTools::stopsIn(bool wholeProject) const {
    std::vector<Spot> stops;
    for (const ShownCalendar* calendar : calendarsIn(wholeProject)) {
        BatchSet batches = calendar->gaps;
        batches.add(calendar->failed);
        for (const BatchRange& range : batches.ranges())
            stops.push_back({calendar, range});
    }
    return stops;
}

QString BatchTools::describe(const Picked& picked) const {
    std::int64_t total = 0;
    for (const auto& [node, batches] : picked)
        total += batches.size();
    if (picked.size() > 1)
        return tr("%1 of %2").arg(Wording::batches(total, {}), Wording::models(std::ssize(picked)));
    const ShownCalendar* calendar = picked.empty() ? nullptr : calendars.find(picked.begin()->first);
    return Wording::batches(total, calendar ? std::optional(calendar->timeline.grain) : std::nullopt);
}

void BatchTools::choose(const ShownCalendar& calendar, Batch batch) {
    const QScopedValueRollback choosing(m_choosing, true);
    bridge.setCurrentModel(calendar.node);
    bridge.setChosenBatch(batch);
    emit chose();
}

void BatchTools::goTo(const Spot& spot) {
    picks.select(spot);
    choose(*spot.calendar, spot.batches.first);
}

void BatchTools::extendTo(const Spot& spot) {
    if (const auto batch = bridge.chosenBatch(); !picks.anchored() && batch && calendars.current())
        picks.select({calendars.current(), {*batch, *batch}});
    picks.extendTo(spot);
}

void BatchTools::pickAndShow(const Picked& picked) {
    picks.set(picked);
    const auto isPicked = [this](const ShownCalendar& calendar) { return !picks.of(calendar.node).empty(); };
    const ShownCalendar* shown = calendars.current();
    if (!shown || !isPicked(*shown)) {
        const auto first = std::ranges::find_if(calendars.all(), isPicked);
        shown = first == calendars.all().end() ? nullptr : &*first;
    }
    if (shown)
        choose(*shown, picks.of(shown->node).span().first);
}

void BatchTools::showLog(const LogPlace& place) {
    emit logRequested(place);
    bridge.requestPanel(Panel::Runs);
}

/// Another part of the window has moved, and what Backfill would write must stay what the user is looking at.
void BatchTools::followBridge() {
    if (m_choosing)
        return;
    const ShownCalendar* calendar = calendars.current();
    const std::optional<Batch> batch = bridge.chosenBatch();
    if (!calendar || picks.of(calendar->node).empty())
        picks.set({});
    if (calendar && batch && picks.size() <= 1)
        picks.select({calendar, {*batch, *batch}});
}

void BatchTools::showActivity() {
    const auto attempts = runs.takeAttempts();
    const bool here = runs.busy() && calendars.areOf(runs.orders().front().workspace);
    const auto& jobs = runs.progress().byNode();
    std::vector<const Picked*> waiting;
    for (const RunOrder& order : runs.orders())
        if (calendars.areOf(order.workspace) && (jobs.empty() || &order != &runs.orders().front()))
            waiting.push_back(&order.request.batches);
    calendars.update([&](ShownCalendar& calendar) {
        const auto job = jobs.find(calendar.node);
        const bool active = here && job != jobs.end() && job->second.timeline == calendar.timeline;
        calendar.queued = active ? job->second.queued : BatchSet();
        calendar.running = active ? job->second.running : BatchSet();
        if (const auto made = attempts.find(calendar.node); active && made != attempts.end())
            calendar.takeIn(made->second);
        for (const Picked* batches : waiting)
            if (const auto own = batches->find(calendar.node); own != batches->end())
                calendar.queued.add(own->second);
    });
}

void BatchTools::finishRun(const RunReport& report) {
    if (!report.summary || !calendars.areOf(report.order.workspace))
        return;

    history.expectEnd(report.summary->id);
    history.look();
    std::set<std::string> nodes;
    for (const JobFinished& job : report.summary->jobs)
        nodes.insert(job.node);
    calendars.recountFrom(nodes);
}

} // namespace daybook
