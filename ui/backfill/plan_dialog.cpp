#include "ui/backfill/plan_dialog.h"

#include "ui/calendar/wording.h"
#include "ui/theme/banner.h"
#include "ui/theme/chip.h"
#include "ui/theme/modal.h"
#include "ui/theme/segments.h"

#include <QApplication>
#include <QClipboard>
#include <QScrollArea>

#include "base/text.h"
#include "ui/backfill/remedies.h"
#include <QScreen>
#include <QTimer>
#include <ranges>

namespace daybook {
namespace {

constexpr std::size_t mostWindowsShown = 6;
constexpr std::size_t mostJobsShown = 40;

/// Those that cannot run or that warn come first, if there are too many to show.
std::vector<const Job*> jobsToShow(const Plan& plan) {
    std::vector<const Job*> jobs;
    jobs.reserve(plan.jobs.size());
    for (const Job& job : plan.jobs)
        jobs.push_back(&job);
    if (jobs.size() <= mostJobsShown)
        return jobs;
    const auto rank = [](const Job* job) {
        const bool troubled =
            job->error || !job->held.empty() || std::ranges::any_of(job->notes, &Note::warning);
        return std::tuple(!troubled, job->rowsToReplace.value_or(0) == 0, !job->timeline, job);
    };
    std::ranges::partial_sort(jobs, jobs.begin() + mostJobsShown, {}, rank);
    jobs.resize(mostJobsShown);
    return jobs;
}

/// Laying out a long line stalls a text field.
QString excerptOf(const std::string& commands) {
    constexpr std::size_t mostLines = 200;
    constexpr std::size_t longestLine = 500;
    const auto lines = split(commands, "\n");
    QStringList shown;
    for (const std::string_view line : lines | std::views::take(mostLines))
        shown << toQt(line.substr(0, longestLine)) + (line.size() > longestLine ? "…" : "");
    const QString text = shown.join('\n');
    return text == toQt(commands) ? text : PlanDialog::tr("# Cut short here. Copy takes all of it.\n") + text;
}

QLabel* makePlanLine(const QString& text, theme::Font font = theme::Font::Caption) {
    QLabel* label = makeWrapped(text, font);
    setRole(label, "muted");
    return label;
}

void addBanner(QLayout* layout, theme::Tone tone, const QString& text,
               const std::vector<Remedy>& remedies = {}) {
    auto* banner = new Banner;
    layout->addWidget(banner);
    banner->present(tone, text, remedies);
}

QString windowText(const TimeZone& zone, const Window& window) {
    const auto bound = [&](Instant time) { return Wording::time(time, zone, "yyyy-MM-dd HH:mm"); };
    const QString text =
        QString("[%1, %2) %3").arg(bound(window.start), bound(window.end), toQt(zone.name()));
    const QString change = Wording::clockChange(zone, window);
    return change.isEmpty() ? text : PlanDialog::tr("%1: %2").arg(text, change);
}

QString boundsText(const Job& job) {
    QStringList lines;
    for (const BatchRange& range : job.batches.ranges() | std::views::take(mostWindowsShown))
        lines << windowText(job.timeline->zone, job.timeline->window(range));
    if (const std::size_t ranges = job.batches.ranges().size(); ranges > mostWindowsShown)
        lines << PlanDialog::tr("and %1 more")
                     .arg(Wording::number(static_cast<std::int64_t>(ranges - mostWindowsShown)));
    return lines.join('\n');
}

} // namespace

PlanDialog::PlanDialog(BatchTools& tools, BackfillPlan plan, QWidget* parent)
    : QDialog(parent), m_tools(tools), m_plan(std::move(plan)), m_title(makeLabel({}, theme::Font::Heading)),
      m_summary(makeParagraph()), m_downstream(new QCheckBox(tr("Downstream models too"))),
      m_order(new Segments({tr("Oldest first"), tr("Newest first")})), m_threads(new QSpinBox),
      m_jobs(new QVBoxLayout), m_program(new Segments({"daybook-cli", "dbt"})),
      m_commands(new QPlainTextEdit), m_estimate(makeLabel({}, theme::Font::Caption)),
      m_go(makeButton({}, "primary")) {
    setObjectName("planDialog");
    setWindowTitle(tr("Backfill"));
    resize(720, 400);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(24, 20, 24, 18);
    column->setSpacing(4);
    column->addWidget(m_title);
    column->addWidget(m_summary);
    column->addSpacing(10);
    column->addLayout(makeOptions());
    column->addSpacing(theme::gap);
    column->addWidget(makeJobList(), 1);
    column->addSpacing(theme::gap);
    column->addWidget(makeCommands());
    column->addSpacing(theme::margin);
    column->addLayout(makeFooter());
    present();
    m_go->setFocus();
}

QLayout* PlanDialog::makeOptions() {
    m_threads->setAccessibleName(tr("Threads"));
    m_threads->setRange(1, std::max(64, m_plan.workspace.manifest->threads));
    m_threads->setValue(m_plan.workspace.manifest->threads);
    connect(m_downstream, &QCheckBox::toggled, this, &PlanDialog::replan);
    connect(m_order, &Segments::chosen, this, &PlanDialog::replan);
    connect(m_threads, &QSpinBox::valueChanged, this, &PlanDialog::replan);
    auto* row = new QHBoxLayout;
    row->setSpacing(theme::gap);
    row->addWidget(m_downstream, 1);
    row->addWidget(m_order);
    row->addSpacing(theme::gap);
    row->addWidget(makeLabel(tr("Threads"), theme::Font::Caption));
    row->addWidget(m_threads);
    return row;
}

QWidget* PlanDialog::makeJobList() {
    auto* list = new QWidget;
    setRole(list, "surface");
    QVBoxLayout* column = flushColumn(list);
    column->addLayout(m_jobs);
    column->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidget(list);
    auto* card = new QWidget;
    setRole(card, "card");
    flushColumn(card)->addWidget(scroller);
    card->layout()->setContentsMargins(4, 4, 4, 4);
    return card;
}

QWidget* PlanDialog::makeCommands() {
    setRole(m_commands, "field");
    m_commands->setAccessibleName(tr("The equal command"));
    m_commands->setReadOnly(true);
    m_commands->setTabChangesFocus(true);
    m_commands->setFont(theme::font(theme::Font::SmallCode));
    m_commands->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_commands->setFixedHeight(58);
    QPushButton* copy = makeButton(tr("Copy"), "quiet", "copy");
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(toQt(commands())); });
    connect(m_program, &Segments::chosen, this, &PlanDialog::presentCommands);
    auto* part = new QWidget;
    QVBoxLayout* column = flushColumn(part);
    column->setSpacing(6);
    auto* row = new QHBoxLayout;
    row->addWidget(makeLabel(tr("The same from a terminal"), theme::Font::Caption), 1);
    row->addWidget(m_program);
    row->addWidget(copy);
    column->addLayout(row);
    column->addWidget(m_commands);
    return part;
}

QLayout* PlanDialog::makeFooter() {
    QPushButton* cancel = makeButton(tr("Cancel"));
    m_go->setDefault(true);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_go, &QPushButton::clicked, this, &QDialog::accept);
    auto* row = new QHBoxLayout;
    row->setSpacing(theme::gap);
    row->addWidget(m_estimate, 1);
    row->addWidget(cancel);
    row->addWidget(m_go);
    return row;
}

void PlanDialog::replan() {
    BackfillChoice choice = m_plan.choice;
    choice.downstream = m_downstream->isChecked();
    choice.newestFirst = m_order->current() == 1;
    choice.threads = m_threads->value() == m_plan.workspace.manifest->threads
                         ? std::nullopt
                         : std::optional(m_threads->value());
    m_go->setEnabled(false);
    m_estimate->setText(tr("Planning…"));
    m_worker.start([workspace = m_plan.workspace, choice](
                       std::stop_token stop) { return planBackfill(workspace, choice, std::move(stop)); },
                   [this](BackfillPlan plan) {
                       m_plan = std::move(plan);
                       present();
                   });
}

QString PlanDialog::summary() const {

    const std::optional<std::int64_t> rows = m_plan.rowsToReplace();
    if (rows && !m_plan.rowsLastCounted.empty())
        return rows == 0 ? tr("These batches held no rows when they were last counted.")
                         : tr("This replaces %1, as last counted.").arg(Wording::rows(*rows));
    if (rows == 0)
        return tr("These batches hold no rows, so this only adds.");
    return rows
               ? tr("This replaces %1. Each batch is replaced whole or not at all.").arg(Wording::rows(*rows))
               : tr("This replaces whatever rows the batches hold, which were not all counted.");
}

QString PlanDialog::estimate() const {
    if (!m_plan.estimate)
        return tr("No earlier run to estimate the time by");
    return *m_plan.estimate < std::chrono::seconds(1)
               ? tr("Under a second, going by earlier runs")
               : tr("About %1, going by earlier runs").arg(Wording::duration(*m_plan.estimate));
}

void PlanDialog::present() {
    std::int64_t batches = 0;
    std::set<Grain> grains;
    bool runnable = false;
    if (m_plan.prepared)
        for (const Job& job : (*m_plan.prepared)->plan.jobs) {
            batches += job.batches.size();
            runnable |= !job.error;
            if (job.timeline)
                grains.insert(job.timeline->grain);
        }
    const QString what =
        Wording::batches(batches, grains.size() == 1 ? std::optional(*grains.begin()) : std::nullopt);
    const QString target = toQt(m_plan.workspace.dialect().target().name);
    const std::int64_t rows = m_plan.rowsToReplace().value_or(0);
    m_title->setText(runnable ? tr("Backfill %1 on %2").arg(what, target) : tr("This backfill cannot start"));
    m_summary->setText(runnable ? summary() : tr("Nothing was written."));
    m_go->setText(rows > 0 ? tr("Replace %1").arg(Wording::rows(rows)) : tr("Backfill"));
    m_go->setEnabled(runnable);
    m_estimate->setText(runnable ? estimate() : QString());
    presentJobs();
    presentCommands();
    QTimer::singleShot(0, this, &PlanDialog::growToFit); // once the rows are laid out
}

/// A window that is resized while it is being mapped may be put in the screen's corner.
void PlanDialog::showEvent(QShowEvent* event) {
    growToFit();
    QDialog::showEvent(event);
}

void PlanDialog::growToFit() {
    QWidget* list = m_jobs->parentWidget();
    const QWidget* viewport = list->parentWidget();
    const int hidden = list->layout()->totalHeightForWidth(viewport->width()) - viewport->height();
    const int most = screen()->availableGeometry().height() * 9 / 10;
    resize(width(), std::max(height(), std::min(height() + hidden, most)));
    keepOnScreen(this);
}

void PlanDialog::presentJobs() {
    clearLayout(m_jobs);
    if (!m_plan.prepared)
        return addBanner(m_jobs, theme::Tone::Danger, toQt(toText(m_plan.prepared.error())));
    for (const Diagnostic& warning : (*m_plan.prepared)->warnings)
        addBanner(m_jobs, theme::Tone::Warning, explain(warning));
    const Plan& plan = (*m_plan.prepared)->plan;
    if (plan.jobs.size() > mostJobsShown)
        addBanner(m_jobs, theme::Tone::Accent,
                  tr("It has %1. These are %2 of them, with any that warn or replace rows first.")
                      .arg(Wording::models(std::ssize(plan.jobs)))
                      .arg(mostJobsShown));
    for (const Job* job : jobsToShow(plan)) {
        if (m_jobs->count() > 0)
            m_jobs->addWidget(makeRule());
        m_jobs->addWidget(makeJobRow(*job));
    }
}

void PlanDialog::addWarning(QLayout* layout, theme::Tone tone, const Job& job, const std::string& message) {
    std::vector<Remedy> remedies = remediesFor(m_tools, job.node, message);
    for (Remedy& remedy : remedies)
        remedy.act = [this, act = remedy.act] {
            reject();
            act();
        };
    addBanner(layout, tone, toQt(maskSecrets(message)), remedies);
}

QWidget* PlanDialog::makeJobRow(const Job& job) {
    auto* head = new QHBoxLayout;
    head->setSpacing(theme::gap);
    head->addWidget(makeLabel(toQt(job.name), theme::Font::Strong));
    head->addWidget(
        makeLabel(job.timeline ? Wording::batches(job.batches.size(), job.timeline->grain) : toQt(job.kind),
                  theme::Font::Caption));
    if (!m_plan.choice.batches.contains(job.node) && m_plan.choice.downstream)
        head->addWidget(new Chip(tr("downstream")));
    head->addStretch();
    if (job.estimatedBytes)
        head->addWidget(new Chip(tr("scans %1").arg(QLocale().formattedDataSize(*job.estimatedBytes))));
    const std::optional<std::int64_t> rows = m_plan.rowsToReplace(job);
    if (rows > 0)
        head->addWidget(new Chip(tr("replaces %1").arg(Wording::rows(*rows)), theme::Tone::Warning));
    else if (rows)
        head->addWidget(new Chip(tr("only adds"), theme::Tone::Success));

    auto* row = new QWidget;
    auto* column = new QVBoxLayout(row);
    column->setContentsMargins(10, 9, 10, 9);
    column->setSpacing(4);
    column->addLayout(head);
    if (job.timeline && !job.batches.empty())
        column->addWidget(makePlanLine(boundsText(job), theme::Font::SmallCode));
    if (job.error)
        addWarning(column, theme::Tone::Danger, job, toText(*job.error));
    if (!job.held.empty())
        addWarning(column, theme::Tone::Warning, job, job.heldReason);
    for (const Note& note : job.notes)
        if (note.warning)
            addWarning(column, theme::Tone::Warning, job, note.text);
    for (const Note& note : job.notes)
        if (!note.warning)
            column->addWidget(makePlanLine(toQt(maskSecrets(note.text))));
    return row;
}

const std::string& PlanDialog::commands() const {
    return m_program->current() == 0 ? m_plan.daybookCommands : m_plan.dbtCommands;
}

void PlanDialog::presentCommands() {
    m_commands->setPlainText(excerptOf(commands()));
}

} // namespace daybook
