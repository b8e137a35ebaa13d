#include "ui/runs/log_text.h"

#include "plan/plan_text.h"
#include "ui/bridge/strings.h"
#include "ui/calendar/wording.h"
#include "ui/runs/run_outline.h"

namespace daybook {
namespace {

QString asComment(const QString& text) {
    return toQt(indented(text.toStdString(), "-- "));
}

QString rowSummary(const OutlineRow& row) {
    QStringList parts{toQt(rowName(row)) + ": " + Wording::outcome(row.outcome()).toLower()};
    if (row.attempt && isSuccess(row.attempt->outcome))
        parts << QObject::tr("%1 deleted, %2 inserted").arg(row.attempt->deleted).arg(row.attempt->inserted);
    if (!row.message().empty())
        parts << toQt(row.message());
    return asComment(parts.join(", "));
}

/// `backfill -s sales --missing`
QString commandText(const RunInfo& info) {
    QStringList words{toQt(info.command)};
    if (!info.selection.empty())
        words << "-s" << toQt(info.selection);
    if (!info.flags.empty())
        words << toQt(info.flags);
    if (!info.vars.empty())
        words << "--vars" << toQt(info.vars);
    return words.join(' ');
}

} // namespace

QString statementsText(std::span<const StatementRecord> statements) {
    QStringList parts;
    for (const StatementRecord& statement : statements) {
        QStringList facts{toQt(purposeName(statement.purpose)),
                          statement.took ? Wording::duration(*statement.took) : QObject::tr("no answer")};
        if (statement.rows && statement.purpose != Purpose::Begin && statement.purpose != Purpose::Commit)
            facts << Wording::rows(*statement.rows);

        parts << asComment(facts.join(", ")) + toQt(statementText(statement.sql)) +
                     (statement.error.empty()
                          ? QString()
                          : asComment(QObject::tr("Error: %1").arg(toQt(statement.error))));
    }
    return parts.join('\n');
}

QString logText(const RunLog& log, std::span<const StatementRecord> statements) {
    QString text =
        asComment(QObject::tr("Run %1, started %2: %3\n%4")
                      .arg(QString::number(log.run.id), toQt(utcText(log.run.started)),
                           Wording::outcome(log.run.outcome).toLower(), commandText(log.run.info)));
    for (const OutlineRow& row : outlineOf(log, {}, {})) {
        text += (row.isJob() ? "\n" : "") + rowSummary(row);
        if (row.isJob())
            for (const std::string& note : row.job->notes)
                text += asComment(toQt(note));
    }
    std::map<JobId, const JobRecord*> jobs;
    for (const JobRecord& job : log.jobs)
        jobs[job.id] = &job;
    for (const StepRecord& step : log.steps) {
        const auto sent = std::ranges::equal_range(statements, step.number, {}, &StatementRecord::step);
        const JobRecord* job = jobs.at(step.job);
        text += '\n' + asComment(toQt(job->name + ", " + rowName({job, &step}))) + statementsText(sent);
    }
    return text;
}

} // namespace daybook
