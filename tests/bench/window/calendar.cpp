#include "harness/bench.h"
#include "history/recorder.h"
#include "support/project.h"
#include "ui/backfill/batch_tools.h"
#include "ui/backfill/run_bar.h"
#include "ui/calendar/calendar_panel.h"
#include "ui/calendar/calendar_view.h"
#include "ui/overview/overview_panel.h"
#include "ui/overview/overview_view.h"
#include "ui/runs/log_table.h"
#include "ui/runs/runs_panel.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTest>
#include <fmt/format.h>

namespace daybook::bench {
namespace {

constexpr double frameSeconds = 0.016;
constexpr int framesTimed = 200;
const QSize panelSize(1130, 310);

void expectThat(bool holds, const char* what) {
    if (!holds)
        throw std::runtime_error(what);
}

void runLoopUntil(const std::function<bool()>& condition) {
    QTimer waker;
    waker.start(2);
    const QDeadlineTimer deadline(std::chrono::minutes(15));
    while (!condition()) {
        expectThat(!deadline.hasExpired(), "the window never got there");
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

double percentile(std::vector<double> values, std::size_t rank) {
    std::ranges::sort(values);
    return values.at(values.size() * rank / 100);
}

/// A frame is the act, and all the painting that it leads to.
Measure timeFrames(const std::string& name, const std::function<void(int)>& act) {
    std::vector<double> seconds(framesTimed);
    for (int frame = 0; frame < framesTimed; ++frame)
        seconds[static_cast<std::size_t>(frame)] = secondsOf([&] {
            act(frame);
            QApplication::sendPostedEvents();
            QApplication::sendPostedEvents();
        });
    return {.name = name + ", 95th percentile frame",
            .seconds = percentile(seconds, 95),
            .mostSeconds = frameSeconds};
}

/// Every state occurs, with a gap in about each thirtieth batch.
Calendar variedCalendar(const std::string& name, Grain grain, std::int64_t batches) {
    const Timeline timeline{grain};
    const Batch last = timeline.batchAt(systemNow());
    Calendar calendar{.node = name, .name = name, .timeline = timeline, .range = {last - batches + 1, last}};
    constexpr std::array rare{Reason::NoRows, Reason::InputCountChanged, Reason::OtherSql,
                              Reason::NoInputRows, Reason::NotCounted};
    for (std::size_t i = 0; i < static_cast<std::size_t>(batches); ++i)
        calendar.cells.push_back({.reason = i % 13 == 0 ? rare[i % rare.size()] : Reason::HasRows,
                                  .lastAttempt = i % 97 == 0 ? Outcome::Failed : Outcome::Succeeded,
                                  .rows = i % 50,
                                  .inputRows = 50});
    calendar.inputs = {{"events", std::vector<std::int64_t>(calendar.cells.size(), 50)}};
    return calendar;
}

template <class Shown>
struct PanelOnShow {
    PanelOnShow() {
        theme::apply(theme::Mode::Light);
        panel.resize(panelSize);
    }

    void show() {
        panel.show();
        expectThat(QTest::qWaitForWindowExposed(&panel), "the panel was not shown");
    }

    void open(const test::TestProject& project) {
        const Workspace workspace = project.open();
        bridge.open(workspace.manifest->options, workspace.fixedNow);
        bridge.reload();
        runLoopUntil(
            [&] { return !bridge.loading() && !tools.calendars.loading() && !tools.calendars.counting(); });
    }

    Bridge bridge;
    BatchTools tools{bridge, nullptr};
    Shown panel{tools};
};

const Workload calendarFrames("calendar", "Ten years of hourly batches", [](const Options& options) {
    PanelOnShow<CalendarPanel> shown;
    shown.bridge.setCurrentModel("hourly");
    shown.tools.calendars.show({variedCalendar("hourly", Grain::Hour, options.scaled(87'600))});
    shown.show();
    auto* view = shown.panel.findChild<CalendarView*>();
    const Measure scroll = timeFrames(
        "scroll", [&](int frame) { view->scrollTo(view->cells().maxScroll() * frame / framesTimed); });
    QTest::keyClick(view, Qt::Key_Home);
    QTest::keyClick(view, Qt::Key_End, Qt::ShiftModifier);
    expectThat(shown.tools.picks.size() == options.scaled(87'600), "not every hour was selected");
    const Measure select = timeFrames("extend a selection of them all",
                                      [&](int) { QTest::keyClick(view, Qt::Key_Up, Qt::ShiftModifier); });
    return std::vector{scroll, select};
});

const Workload overviewFrames(
    "overview", "200 models over three years, one in ten of them hourly", [](const Options& options) {
        PanelOnShow<OverviewPanel> shown;
        std::vector<Calendar> calendars;
        calendars.reserve(static_cast<std::size_t>(options.scaled(200)));
        for (std::int64_t i = 0; i < options.scaled(200); ++i)
            calendars.push_back(variedCalendar(fmt::format("model_{}", i),
                                               i % 10 == 0 ? Grain::Hour : Grain::Day,
                                               i % 10 == 0 ? 26'280 : 1'095));
        shown.tools.calendars.show(std::move(calendars));
        shown.show();
        auto* view = shown.panel.findChild<OverviewView*>();
        const Measure scroll = timeFrames("scroll", [&](int frame) {
            view->rows()->setValue(view->rows()->maximum() * frame / framesTimed);
        });
        const TimeAxis all = view->axis();
        const Measure zoom = timeFrames(
            "zoom", [&](int frame) { view->showAxis(all.zoomed(std::pow(0.97, frame), all.left + 300)); });
        view->showLast({});
        QTest::keyClick(view, Qt::Key_Home);
        QTest::keyClick(view, Qt::Key_End, Qt::ShiftModifier);
        const Measure select = timeFrames("extend a selection over them all", [&](int) {
            QTest::keyClick(view, Qt::Key_Down, Qt::ShiftModifier);
        });
        expectThat(shown.tools.picks.picked().size() ==
                       std::min<std::size_t>(shown.tools.calendars.all().size(), framesTimed + 1),
                   "not every model was selected");
        return std::vector{scroll, zoom, select};
    });

void recordLongRun(const std::filesystem::path& history, std::int64_t attempts) {
    constexpr std::int64_t batchesInStep = 10;
    const auto recorder = test::must(Recorder::start(history, {.command = "backfill", .origin = "cli"}));
    const auto record = [&](const RunEvent& event) { test::must(recorder->record(event)); };
    const RunStarted::Entry job{"model.shop.sales", "sales", "microbatch", Timeline{Grain::Hour},
                                BatchSet({0, attempts - 1})};
    record(RunStarted{{job}, systemNow()});
    record(JobStarted{.job = job, .at = systemNow()});
    StepNumber step = 0;
    for (Batch first = 0; first < attempts; first += batchesInStep) {
        const BatchSet batches({first, std::min(first + batchesInStep, attempts) - 1});
        ++step;
        record(StepStarted{step, job.node, batches, step % 4, systemNow()});
        record(StatementFinished{.step = step, .sql = "insert into sales select * from stage"});
        StepFinished ended{.step = step, .node = job.node, .at = systemNow()};
        for (const Batch batch : batches.batches())
            ended.attempts.push_back({.batch = batch, .inserted = 5});
        record(ended);
    }
    record(JobFinished{.node = job.node, .at = systemNow()});
    record(RunFinished{.at = systemNow()});
}

const Workload longHistory("history", "A history of 100,000 attempts, all in the run that opens",
                           [](const Options& options) {
                               const test::TestWarehouse warehouse(test::Engine::Sqlite);
                               const test::TestProject project(warehouse);
                               recordLongRun(project.open().historyPath(), options.scaled(100'000));
                               std::vector<double> seconds;
                               for (int i = 0; i < options.repeats; ++i) {
                                   PanelOnShow<RunsPanel> shown;
                                   shown.open(project);
                                   const auto* table = shown.panel.findChild<LogTable*>();
                                   seconds.push_back(secondsOf([&] {
                                       shown.panel.show();
                                       runLoopUntil([&] { return !table->rows().empty(); });
                                       shown.panel.repaint();
                                   }));
                                   expectThat(std::ssize(table->rows()) == options.scaled(100'000) + 1,
                                              "not every attempt is listed");
                               }
                               return std::vector<Measure>{
                                   {.name = "open Runs", .seconds = median(seconds), .mostSeconds = 0.2}};
                           });

const Workload liveRun("live-run", "The calendar during a run of 10,000 batches", [](const Options& options) {
    const std::int64_t hours = options.scaled(10'000);
    const test::TestWarehouse warehouse(test::Engine::Sqlite);
    warehouse.execute(fmt::format(
        "create table events as with recursive n(i) as (select 0 union all select i + 1 from n where i < {}) "
        "select datetime('2020-01-01', i || ' hours') as at from n; create index by_time on events (at)",
        hours - 1));
    test::TestProject project(warehouse, 1);
    project.now = timeText(parseTime("2020-01-01")->wall + std::chrono::hours(hours));
    project.source("events", "at");
    project.model(
        "hourly",
        "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='at', begin='2020-01-01', "
        "batch_size='hour', meta={'daybook_merge_batches': 'never'}) }} select * from {{ source('raw', 'events') }}");
    PanelOnShow<CalendarPanel> shown;
    RunBar bar(shown.tools);
    shown.open(project);
    shown.bridge.setCurrentModel("model.shop.hourly");
    shown.show();
    bar.show();

    std::vector<double> waits;
    QElapsedTimer sinceTurn;
    sinceTurn.start();
    shown.tools.runs.start({});
    runLoopUntil([&] {
        waits.push_back(static_cast<double>(sinceTurn.nsecsElapsed()) / 1e9);
        sinceTurn.start();
        return shown.tools.runs.report() && !shown.tools.calendars.counting();
    });
    expectThat(shown.tools.calendars.current()->total(State::Filled) == hours,
               "not every hour is shown as filled");
    return std::vector<Measure>{
        {.name = "wait for the window, 99th percentile",
         .seconds = percentile(waits, 99),
         .mostSeconds = frameSeconds},
        {.name = "longest wait", .seconds = std::ranges::max(waits), .mostSeconds = 0.1}};
});

} // namespace
} // namespace daybook::bench
