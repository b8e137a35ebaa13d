#include "ui/runs/step_view.h"

#include "history/history.h"
#include "ui/backfill/batch_tools.h"
#include "ui/backfill/remedies.h"
#include "ui/calendar/wording.h"
#include "ui/runs/log_text.h"
#include "ui/theme/banner.h"

namespace daybook {
namespace {

constexpr int longestBanner = 280;
constexpr std::size_t mostStepsOfJob = 5;

/// A job shows its first few.
std::vector<StepNumber> stepsOf(const RunLog& log, const OutlineRow& row) {
    std::vector<StepNumber> numbers;
    if (row.step)
        numbers.push_back(row.step->number);
    if (row.isJob())
        for (const StepRecord& step : log.steps)
            if (step.job == row.job->id && numbers.size() < mostStepsOfJob)
                numbers.push_back(step.number);
    return numbers;
}

/// To whole lines where it has several, so that sample rows stay and the advice after them goes.
QString shortened(const QString& message) {
    if (message.size() <= longestBanner)
        return message;
    const QString start = message.left(longestBanner);
    return start.contains('\n') ? start.section('\n', 0, -2) : start + "…";
}

QString prefaceOf(const OutlineRow& row, std::size_t steps) {
    QStringList lines;
    if (row.isJob())
        for (const std::string& note : row.job->notes)
            lines << toQt(note);
    if (toQt(row.message()).size() > longestBanner)
        lines << toQt(row.message());
    if (row.attempt)
        lines << StepView::tr("From %1, up to but not including %2")
                     .arg(toQt(utcText(row.attempt->window.start)), toQt(utcText(row.attempt->window.end)));
    if (row.outcome() == Outcome::Running && !row.isJob())
        lines << StepView::tr("It is under way. These are the statements that it has sent so far.");
    else if (row.attempt && !row.step)
        lines << StepView::tr("It was not started, so nothing was sent.");
    else if (steps == mostStepsOfJob)
        lines << StepView::tr("These are its first steps. Choose a batch to see its own.");
    return lines.isEmpty() ? QString() : "-- " + lines.join('\n').replace('\n', "\n-- ") + "\n\n";
}

} // namespace

StepView::StepView(BatchTools& tools)
    : m_tools(tools), m_bridge(tools.bridge), m_message(new Banner), m_sql(new SqlView) {
    m_sql->setObjectName("sentSql");
    m_sql->setAccessibleName(tr("The SQL as sent"));
    QVBoxLayout* column = flushColumn(this);
    column->addWidget(m_message);
    column->addWidget(m_sql, 1);
}

void StepView::present(const RunLog* log, const OutlineRow* row) {
    if (!log || !row || !m_bridge.workspace()) {
        m_worker.cancel();
        m_message->hide();
        return m_sql->setSql({});
    }
    presentMessage(*row);
    const std::vector<StepNumber> steps = stepsOf(*log, *row);
    m_worker.start(
        [path = m_bridge.workspace()->historyPath(), run = log->run.id,
         steps](std::stop_token) -> Result<QString> {
            TRY_ASSIGN(const History history, History::open(path));
            QStringList texts;
            for (const StepNumber step : steps) {
                TRY_ASSIGN(const auto statements, history.statements(run, step));
                texts << statementsText(statements);
            }
            return texts.join('\n');
        },
        [this, preface = prefaceOf(*row, steps.size())](const Result<QString>& text) {
            m_sql->setSql(preface + text.value_or(QString()));
            if (!text)
                m_message->present(theme::Tone::Danger, explain(text.error()));
        });
}

void StepView::presentMessage(const OutlineRow& row) {
    if (row.outcome() == Outcome::Interrupted)
        return m_message->present(
            outcomeTone(row.outcome()),
            tr("Its process ended before it did. What had not been committed was rolled back."));
    const std::optional<Diagnostic>& error = row.job->error;
    if (isSuccess(row.outcome()) ? row.outcome() != Outcome::Warned : row.message().empty())
        return presentWarning(*row.job);
    const QString text = row.isJob() && error ? explain(*error) : Wording::sentence(row.message());
    std::vector<Remedy> remedies = remediesFor(m_tools, row.job->node, text.toStdString());
    if (remedies.empty() && error && row.outcome() == Outcome::Failed)
        remedies.push_back(wayTo(m_bridge, *error));
    m_message->present(outcomeTone(row.outcome()), shortened(text), remedies);
}

void StepView::presentWarning(const JobRecord& job) {
    for (const std::string& note : job.notes)
        if (const auto remedies = remediesFor(m_tools, job.node, note); !remedies.empty())
            return m_message->present(theme::Tone::Warning, toQt(note), remedies);
    m_message->hide();
}

} // namespace daybook
