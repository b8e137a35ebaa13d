#include "ui/backfill/run_bar.h"

#include "ui/backfill/batch_tools.h"
#include "ui/backfill/sequels.h"
#include "ui/calendar/wording.h"

#include <QPainter>

namespace daybook {
namespace {

constexpr int progressSteps = 1000;

bool canRetry(const RunSummary& summary) {
    const auto jobFailed = [](const JobFinished& job) {
        return isRetriable(job.outcome) && job.outcome != Outcome::Skipped;
    };
    return std::ranges::any_of(summary.jobs, jobFailed);
}

/// Of batches where the run had some, and else of jobs.
std::map<Outcome, std::int64_t> outcomesOf(const RunReport& report) {
    if (report.order.request.command == Command::Backfill && !report.summary->attempts.empty())
        return report.summary->attempts;
    std::map<Outcome, std::int64_t> outcomes;
    for (const JobFinished& job : report.summary->jobs)
        ++outcomes[job.outcome];
    return outcomes;
}

QString firstTrouble(const RunReport& report) {
    if (!report.progress.firstError().empty())
        return toQt(maskSecrets(report.progress.firstError()));
    for (const JobFinished& job : report.summary->jobs)
        if (job.outcome == Outcome::Failed)
            return RunBar::tr("%1: %2").arg(toQt(job.name),
                                            job.error ? explain(*job.error) : toQt(maskSecrets(job.message)));
    if (!report.progress.holdReasons().empty())
        return toQt(maskSecrets(report.progress.holdReasons().front()));
    if (!report.progress.firstWarning().empty())
        return toQt(maskSecrets(report.progress.firstWarning()));
    return report.summary->warnings.empty() ? QString() : explain(report.summary->warnings.back());
}

QString backfillSuccess(const RunReport& report) {
    std::int64_t rows = 0;
    std::set<Grain> grains;
    for (const JobFinished& job : report.summary->jobs)
        rows += job.rows.value_or(0);
    for (const auto& [node, job] : report.progress.byNode())
        if (job.timeline)
            grains.insert(job.timeline->grain);
    const std::int64_t batches = outcomesOf(report)[Outcome::Succeeded];
    return RunBar::tr("Backfilled %1 with %2")
        .arg(Wording::batches(batches, grains.size() == 1 ? std::optional(*grains.begin()) : std::nullopt),
             Wording::rows(rows));
}

QString reportText(const RunReport& report) {
    if (!report.summary)
        return RunBar::tr("Nothing was run: %1").arg(explain(report.summary.error()));
    if (report.summary->jobs.empty() && report.summary->outcome == Outcome::Cancelled)
        return RunBar::tr("Stopped before anything was written");
    QStringList counts;
    for (const auto& [outcome, count] : outcomesOf(report))
        counts << RunBar::tr("%1 %2").arg(Wording::number(count), Wording::outcome(outcome).toLower());
    QString text = counts.isEmpty() ? RunBar::tr("There was nothing to do") : counts.join(", ");
    if (!counts.isEmpty() && report.order.request.command == Command::Backfill &&
        isSuccess(report.summary->outcome))
        text = backfillSuccess(report);
    const QString trouble = firstTrouble(report);
    return trouble.isEmpty() ? text : RunBar::tr("%1 – %2").arg(text, trouble);
}

} // namespace

RunBar::RunBar(BatchTools& tools, QWidget* parent)
    : QWidget(parent), m_tools(tools), m_room(new QSpacerItem(40, 0, QSizePolicy::Expanding)),
      m_progress(new QProgressBar), m_time(makeLabel({}, theme::Font::Caption)),
      m_stop(makeButton(tr("Stop"), "quiet", "stop")), m_held(makeButton(tr("Review held…"), "primary")),
      m_retry(makeButton(tr("Retry"))), m_log(makeButton(tr("Log"), "quiet")),
      m_dismiss(makeIconButton("close", tr("Dismiss"))) {
    setObjectName("runBar");
    setFixedHeight(30);
    m_time->setIndent(4);
    m_progress->setFixedWidth(140);
    m_progress->setTextVisible(false);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(theme::margin, 0, theme::gap, 0);
    row->setSpacing(6);
    row->addItem(m_room);
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_progress, m_time, m_stop, m_held, m_retry, m_log, m_dismiss})
        row->addWidget(part);
    connect(m_stop, &QPushButton::clicked, tools.actions.stop, &QAction::trigger);
    connect(m_held, &QPushButton::clicked, &tools.actions, &BatchActions::confirmHeld);
    connect(m_retry, &QPushButton::clicked, &tools.actions, &BatchActions::retryLast);
    connect(m_log, &QPushButton::clicked, this,
            [this] { m_tools.showLog({m_tools.runs.report()->summary->id}); });
    connect(m_dismiss, &QToolButton::clicked, &tools.runs, &RunQueue::dismissReport);
    connect(&tools.runs, &RunQueue::changed, this, &RunBar::refresh);
    connect(&tools.runs, &RunQueue::progressed, this, &RunBar::presentProgress);
    refresh();
}

void RunBar::refresh() {
    const bool busy = m_tools.runs.busy();
    const RunReport* report = !busy && m_tools.runs.report() ? &*m_tools.runs.report() : nullptr;
    const RunSummary* summary = report && report->summary ? &*report->summary : nullptr;
    m_progress->setVisible(busy);
    m_time->setVisible(busy || summary);
    m_stop->setVisible(busy);
    m_stop->setEnabled(!m_tools.runs.stopping());
    m_held->setVisible(summary && !heldJobs(*report).empty());
    m_retry->setVisible(summary && canRetry(*summary));
    m_log->setVisible(summary && summary->id != 0);
    m_dismiss->setVisible(report != nullptr);
    if (busy)
        presentProgress();
    else if (report)
        presentReport(*report);
    else
        say(Outcome::Succeeded, {});
}

void RunBar::presentProgress() {
    const RunQueue& runs = m_tools.runs;
    const RunProgress& progress = runs.progress();
    const std::int64_t total = progress.total();
    QString text =
        runs.stopping() ? tr("Stopping…")
        : progress.current().empty()
            ? tr("Planning…")
            : tr("%1: %2 of %3")
                  .arg(toQt(progress.current()), Wording::number(progress.done()), Wording::number(total));
    if (const auto waiting = std::ssize(runs.orders()) - 1; waiting > 0)
        text = tr("%1, and %2 queued").arg(text, waiting == 1 ? tr("1 run") : tr("%1 runs").arg(waiting));
    m_progress->setRange(0, progressSteps);
    m_progress->setValue(
        static_cast<int>(progress.done() * progressSteps / std::max<std::int64_t>(total, 1)));
    const auto left = progress.timeLeft(systemNow(), runs.orders().front().estimate);
    const std::int64_t seconds = left ? std::chrono::ceil<std::chrono::seconds>(*left).count() : 0;
    m_time->setMinimumWidth(64);
    m_time->setText(!left          ? QString()
                    : seconds < 60 ? tr("%1 s left").arg(seconds)
                                   : tr("%1 left").arg(Wording::duration(*left)));
    say(Outcome::Running, text);
}

void RunBar::presentReport(const RunReport& report) {
    m_time->setMinimumWidth(0);
    m_time->setText(Wording::duration(report.took));
    const Outcome outcome = report.summary ? report.summary->outcome : Outcome::Failed;
    say(isSuccess(outcome) && !report.progress.firstWarning().empty() ? Outcome::Warned : outcome,
        reportText(report));
}

void RunBar::say(Outcome outcome, const QString& message) {
    m_outcome = outcome;
    m_message = message;
    setToolTip(outcome == Outcome::Running ? QString() : plainTip(message));
    setAccessibleName(message);
    update();
}

bool RunBar::event(QEvent* event) {
    if (event->type() == QEvent::LayoutRequest) // the message's room has changed
        update();
    return QWidget::event(event);
}

void RunBar::paintEvent(QPaintEvent*) {
    if (m_message.isEmpty())
        return;
    QPainter painter(this);
    painter.setFont(theme::font(theme::Font::Caption));
    const QRect room(m_room->geometry().left() + 22, 0, m_room->geometry().width() - 28, height());
    const QString text =
        painter.fontMetrics().elidedText(m_message.simplified(), Qt::ElideRight, room.width());
    const int left = room.right() - painter.fontMetrics().horizontalAdvance(text);
    if (m_outcome != Outcome::Running)
        theme::icon(outcomeIcon(m_outcome), outcomeTone(m_outcome))
            .paint(&painter, {left - 22, height() / 2 - 8, 16, 16});
    painter.setPen(theme::colors().text);
    painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight, text);
}

} // namespace daybook
