#include "ui/runs/runs_panel.h"

#include "base/files.h"
#include "history/history.h"
#include "ui/calendar/wording.h"
#include "ui/runs/log_table.h"
#include "ui/runs/log_text.h"
#include "ui/runs/step_view.h"
#include "ui/runs/thread_timeline.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/item_list.h"
#include "ui/theme/modal.h"
#include "ui/theme/segments.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QScrollBar>
#include <QSplitter>

namespace daybook {
namespace {

ListItem itemOfRun(const RunRecord& run) {
    return {.icon = outcomeIcon(run.outcome),
            .title = toQt(run.info.command),
            .detail = toQt(run.info.selection + " " + run.info.flags),
            .trailing = Wording::moment(run.started),
            .tone = outcomeTone(run.outcome)};
}

Result<QString> wholeLogText(const std::filesystem::path& path, const RunLog& log) {
    TRY_ASSIGN(const History history, History::open(path));
    TRY_ASSIGN(const auto statements, history.statements(log.run.id));
    return logText(log, statements);
}

} // namespace

RunsPanel::RunsPanel(BatchTools& tools, QWidget* parent)
    : QWidget(parent), m_tools(tools), m_search(makeSearchField(tr("Search models, errors and SQL"))),
      m_show(new Segments({tr("All"), tr("Problems")})), m_pages(new QStackedLayout),
      m_absence(new EmptyState), m_list(new ItemList), m_timeline(new ThreadTimeline), m_table(new LogTable),
      m_step(new StepView(tools)), m_retry(makeButton(tr("Retry all that failed"), "quiet", "refresh")) {
    setRole(this, "surface");
    QVBoxLayout* column = flushColumn(this);
    makeBar(column);
    column->addLayout(m_pages, 1);
    m_pages->addWidget(m_absence);
    m_pages->addWidget(makePanes());
    setFocusProxy(m_list);
    presentAbsence();

    connect(m_search, &QLineEdit::textChanged, this, &RunsPanel::loadRuns);
    connect(m_show, &Segments::chosen, this, &RunsPanel::loadRuns);
    connect(&tools.history, &HistoryWatch::changed, this, &RunsPanel::followHistory);
    connect(&tools.bridge, &Bridge::projectChanged, this, &RunsPanel::loadRuns);
    connect(&tools.runs, &RunQueue::changed, &tools.history, &HistoryWatch::look);
    connect(&tools, &BatchTools::logRequested, this, &RunsPanel::goTo);
    connect(m_table, &LogTable::rowChanged, this, &RunsPanel::presentRow);
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) {
                if (m_list->signalsBlocked() || !index.isValid())
                    return;
                m_chosen = index.row() == 0 ? std::nullopt
                                            : std::optional(m_runs[static_cast<std::size_t>(index.row())].id);
                loadLog();
            });
    connect(m_timeline, &ThreadTimeline::stepClicked, this, [this](JobId job, StepNumber step) {
        m_table->goTo(job, [step](const OutlineRow& row) { return row.step && row.step->number == step; });
    });
}

void RunsPanel::makeBar(QVBoxLayout* column) {
    QHBoxLayout* bar = addBar(column);
    m_search->setObjectName("runSearch");
    m_search->setFixedWidth(262);
    m_list->followKeysOf(m_search);
    bar->addWidget(m_search);
    bar->addSpacing(4);
    bar->addWidget(m_show);
    bar->addStretch();
    m_retry->setToolTip(
        tr("Runs again every batch whose last attempt failed, was cancelled or was interrupted."));
    connect(m_retry, &QPushButton::clicked, m_tools.actions.retry, &QAction::trigger);
    bar->addWidget(m_retry);
    const auto addButton = [&](const QString& text, const QString& icon, const std::function<void()>& act) {
        QPushButton* button = makeButton(text, "quiet", icon);
        connect(button, &QPushButton::clicked, this, act);
        bar->addWidget(button);
        m_logButtons.push_back(button);
    };
    addButton(tr("Copy log"), "copy", [this] { copyLog(); });
    addButton(tr("Save log…"), "export", [this] {
        const QString file =
            QFileDialog::getSaveFileName(this, tr("Save the log"), QString("run-%1.log").arg(m_log->run.id));
        if (!file.isEmpty())
            saveLog(toPath(file));
    });
    addButton(tr("Prune…"), "trash", [this] { askToPrune(); });
}

QWidget* RunsPanel::makePanes() {
    m_list->setObjectName("runList");
    m_list->setAccessibleName(tr("Runs"));
    auto* middle = new QWidget;
    QVBoxLayout* column = flushColumn(middle);
    column->addWidget(m_timeline);
    column->addWidget(m_table, 1);
    auto* panes = new QSplitter;
    panes->setChildrenCollapsible(false);
    panes->setHandleWidth(1);
    for (QWidget* pane : std::initializer_list<QWidget*>{m_list, middle, m_step}) {
        panes->addWidget(pane);
        panes->setStretchFactor(panes->count() - 1, pane == m_list ? 0 : 1);
    }
    panes->setSizes({256, 500, 380});
    return panes;
}

void RunsPanel::showEvent(QShowEvent*) {
    loadRuns();
}

void RunsPanel::followHistory() {
    m_behind = m_runsWorker.busy() || m_logWorker.busy();
    if (!m_behind)
        loadRuns();
}

void RunsPanel::loadRuns() {
    const Workspace* workspace = m_tools.bridge.workspace();
    const std::filesystem::path path = workspace ? workspace->historyPath() : std::filesystem::path();
    if (std::exchange(m_path, path) != path) {
        m_chosen.reset();
        m_runsWorker.cancel();
        presentRuns({});
    }
    if (!workspace || !isVisible())
        return;
    m_behind = false;
    const RunFilter filter{.text = m_search->text().trimmed().toStdString(),
                           .problemsOnly = m_show->current() == 1};
    m_runsWorker.start(
        [path, filter](std::stop_token) {
            return History::open(path).and_then([&](const History& history) { return history.runs(filter); });
        },
        [this](const Result<std::vector<RunRecord>>& runs) {
            presentRuns(runs);
            if (m_behind)
                followHistory();
        });
}

void RunsPanel::presentRuns(const Result<std::vector<RunRecord>>& runs) {
    m_runs = runs.value_or(std::vector<RunRecord>());
    std::vector<ListItem> items;
    std::ranges::transform(m_runs, std::back_inserter(items), itemOfRun);
    const auto chosen = std::ranges::find(m_runs, m_chosen.value_or(0), &RunRecord::id);
    if (chosen == m_runs.end() && !m_wanted)
        m_chosen.reset();
    const QSignalBlocker quiet(m_list);
    const int scrolled = m_list->verticalScrollBar()->value();
    m_list->setItems(std::move(items));
    m_list->setCurrentRow(m_chosen && chosen == m_runs.end() ? -1
                          : m_chosen                         ? static_cast<int>(chosen - m_runs.begin())
                                                             : 0);
    if (!m_wanted)
        m_list->verticalScrollBar()->setValue(scrolled);
    if (!m_runs.empty())
        return loadLog();
    m_logWorker.cancel();
    presentLog({});
    if (!runs)
        m_absence->present("error", tr("The history cannot be read"), toQt(toText(runs.error())),
                           {tr("Try again"), [this] { loadRuns(); }}, theme::Tone::Danger);
}

void RunsPanel::presentAbsence() {
    for (QWidget* button : m_logButtons)
        button->setEnabled(m_log != nullptr);
    m_pages->setCurrentIndex(m_log ? 1 : 0);
    m_retry->setVisible(m_log && m_log->run.outcome != Outcome::Running && isRetriable(m_log->run.outcome));
    if (m_search->text().isEmpty() && m_show->current() == 0)
        return m_absence->present(
            "list", tr("No runs yet"),
            tr("Runs on this target appear here, from this window and from daybook-cli alike."));
    m_absence->present("search", tr("No run matches"), {}, {tr("Show all runs"), [this] {
                                                                m_show->setCurrent(0);
                                                                m_search->clear();
                                                                loadRuns();
                                                            }});
}

void RunsPanel::loadLog() {
    const RunId run = m_chosen.value_or(m_runs.front().id);
    OutlineFilter filter{.text = m_search->text().trimmed().toStdString(),
                         .problemsOnly = m_show->current() == 1};
    m_logWorker.start(
        [path = m_path, run, filter](std::stop_token) -> Result<Reading> {
            TRY_ASSIGN(const History history, History::open(path));
            TRY_ASSIGN(RunLog log, history.log(run));
            Reading reading{std::make_shared<const RunLog>(std::move(log)), filter};
            if (!filter.text.empty()) {
                TRY_ASSIGN(const auto steps, history.stepsMentioning(run, filter.text));
                reading.filter.stepsWithText = {steps.begin(), steps.end()};
            }
            return reading;
        },
        [this](Result<Reading> reading) {
            presentLog(reading.value_or(Reading()));
            if (!reading)
                m_absence->present("error", tr("The run cannot be read"), explain(reading.error()),
                                   {tr("Show all runs"), [this] { loadRuns(); }}, theme::Tone::Danger);
            if (m_behind)
                loadRuns();
        });
}

void RunsPanel::presentLog(Reading reading) {
    m_log = std::move(reading.log);
    presentAbsence();
    m_timeline->setLog(m_log);
    m_table->setLog(m_log, std::move(reading.filter));
    const std::optional<LogPlace> place = std::exchange(m_wanted, {});
    if (!place || !m_log)
        return;
    if (const auto job = std::ranges::find(m_log->jobs, place->node, &JobRecord::node);
        job != m_log->jobs.end())
        m_table->goTo(job->id, [&](const OutlineRow& row) {
            return row.attempt && row.attempt->batch == place->batch;
        });
}

void RunsPanel::presentRow() {
    const OutlineRow* row = m_table->currentRow();
    m_timeline->setCurrent(row ? row->job->id : 0,
                           row && row->step ? std::optional(row->step->number) : std::nullopt);
    m_step->present(m_log.get(), row);
}

void RunsPanel::goTo(const LogPlace& place) {
    const QSignalBlocker quiet(m_search);
    m_search->clear();
    m_show->setCurrent(0);
    m_logWorker.cancel();
    m_chosen = place.run;
    m_wanted = place;
    loadRuns();
}

void RunsPanel::copyLog() {
    m_chores.add([path = m_path, log = m_log] { return wholeLogText(path, *log); },
                 [this](const Result<QString>& text) {
                     if (text)
                         QApplication::clipboard()->setText(*text);
                     m_tools.bridge.announce(text ? tr("The log was copied.") : explain(text.error()));
                 });
}

void RunsPanel::saveLog(const std::filesystem::path& file) {
    if (!m_log)
        return;
    m_chores.add(
        [path = m_path, log = m_log, file] {
            return wholeLogText(path, *log).and_then([&](const QString& text) {
                return writeFile(file, text.toStdString());
            });
        },
        [this](const Result<>& saved) {
            if (saved)
                m_tools.bridge.announce(tr("The log was saved."));
            else
                ask(this, tr("The log was not saved"), toQt(toText(saved.error())));
        });
}

void RunsPanel::askToPrune() {
    const int answer = askWarily(
        this, tr("Delete old logs?"),
        tr("The calendars keep their states, and what failed can still be retried. No row of the warehouse is touched."),
        {tr("All"), tr("Older than 30 days")});
    if (answer < 0)
        return;
    m_chores.add(
        [path = m_path, before = systemNow() - std::chrono::days(answer == 0 ? 0 : 30)] {
            return History::open(path).and_then([&](History&& history) { return history.prune(before); });
        },
        [this](const Result<std::int64_t>& pruned) {
            m_tools.bridge.announce(pruned ? tr("Runs pruned: %1").arg(Wording::number(*pruned))
                                           : explain(pruned.error()));
            loadRuns();
        });
}

} // namespace daybook
