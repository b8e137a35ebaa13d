#include "ui/backfill/run_progress.h"

#include "ui/backfill/backfill_plan.h"

namespace daybook {

void RunProgress::announce(const RunStarted::Entry& entry) {
    m_jobs[entry.node] = {.name = entry.name,
                          .timeline = entry.timeline,
                          .queued = entry.batches,
                          .total = std::max<std::int64_t>(entry.batches.size(), 1)};
}

void RunProgress::apply(const RunEvent& event) {
    if (const auto* run = std::get_if<RunStarted>(&event)) {
        m_started = m_lastDone = run->at;
        for (const RunStarted::Entry& entry : run->jobs)
            announce(entry);
    } else if (const auto* job = std::get_if<JobStarted>(&event)) {
        announce(job->job);
        m_jobs[job->job.node].aside = !job->rebuildTable.empty();
        for (const Note& note : job->notes)
            takeNote(note);
    } else if (const auto* logged = std::get_if<Logged>(&event)) {
        takeNote({logged->message, true}); // columns that only the run could learn
    } else if (const auto* step = std::get_if<StepStarted>(&event)) {
        Activity& activity = m_jobs[step->node];
        m_current = activity.name;
        m_steps[step->step] = step->batches;
        activity.running.add(step->batches);
        activity.queued.remove(step->batches);
    } else if (const auto* ended = std::get_if<StepFinished>(&event)) {
        finishStep(*ended);
    } else if (const auto* finished = std::get_if<JobFinished>(&event)) {
        Activity& activity = m_jobs[finished->node];
        activity.queued = activity.running = {};
        activity.done = activity.total;
        m_lastDone = finished->at;
    }
}

void RunProgress::takeNote(const Note& note) {
    if (m_firstWarning.empty() && callsForAChange(note))
        m_firstWarning = note.text;
}

void RunProgress::finishStep(const StepFinished& event) {
    constexpr std::size_t mostReasons = 3;
    Activity& activity = m_jobs[event.node];
    if (const auto started = m_steps.extract(event.step)) {
        activity.queued.add(started.mapped()); // unless they are settled below
        activity.running.remove(started.mapped());
    }
    for (const Attempt& attempt : event.attempts) {
        activity.queued.remove(attempt.batch);
        activity.done = std::min(activity.done + 1, activity.total);
        m_lastDone = event.at;
        if (!activity.aside)
            m_attempts[event.node].push_back(attempt);
        if (attempt.outcome == Outcome::Failed && m_firstError.empty())
            m_firstError = attempt.message;
        if (attempt.outcome == Outcome::Held && m_holdReasons.size() < mostReasons &&
            std::ranges::find(m_holdReasons, attempt.message) == m_holdReasons.end())
            m_holdReasons.push_back(attempt.message);
    }
}

std::int64_t RunProgress::total() const {
    std::int64_t sum = 0;
    for (const auto& [node, activity] : m_jobs)
        sum += activity.total;
    return sum;
}

std::int64_t RunProgress::done() const {
    std::int64_t sum = 0;
    for (const auto& [node, activity] : m_jobs)
        sum += activity.done;
    return sum;
}

std::optional<Duration> RunProgress::timeLeft(Instant now, std::optional<Duration> estimate) const {
    if (!m_started)
        return estimate;
    if (const std::int64_t finished = done(); finished > 0)
        estimate = (m_lastDone - *m_started) / finished * total();
    if (!estimate || *m_started + *estimate <= now)
        return std::nullopt;
    return *m_started + *estimate - now;
}

} // namespace daybook
