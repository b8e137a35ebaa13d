#include "run/runner.h"

#include "base/containers.h"
#include "run/error_place.h"
#include "run/step_runner.h"

#include <algorithm>
#include <condition_variable>
#include <set>
#include <thread>
#include <utility>

namespace daybook {
namespace {

RunStarted::Entry entryOf(const Job& job) {
    return {job.node, job.name, job.kind, job.timeline, job.batches};
}

struct JobState {
    const Job* job = nullptr;
    std::optional<Job> replanned;
    std::size_t waitingFor = 0;
    std::vector<std::size_t> dependents;
    Instant started;
    Blocked blocked; ///< By its dependencies until it ends, and then by itself too.
    Progress progress;
    std::size_t stepsTaken = 0;
    std::set<std::size_t> stepsRunning;

    bool canTakeStep() const {
        if (stepsTaken == job->steps.size())
            return false;
        if (stepsRunning.empty())
            return true;
        const bool alone = job->steps[stepsTaken].order == Step::Order::Alone ||
                           job->steps[*stepsRunning.begin()].order == Step::Order::Alone;
        return !alone && (job->maxWriters == 0 || std::cmp_less(stepsRunning.size(), job->maxWriters));
    }

    /// Why the next step must be skipped, if it must.
    std::optional<std::string> obstacle(const Step& step) const {
        if (progress.unreachable)
            return "the warehouse cannot be reached";
        if (progress.halted)
            return "a hook, or the making ready of the table, failed";
        if ((step.needs == Step::Needs::AllSuccess && !isSuccess(progress.outcome)) ||
            (step.needs == Step::Needs::AnyBatch && progress.landed.empty()))
            return "an earlier step did not succeed";
        return std::nullopt;
    }
};

/// Hands jobs and their steps to the threads, in order. One mutex guards all state, and is let go for all
/// work.
class Scheduler {
public:
    Scheduler(const Plan& plan, Reporter& reporter, bool failFast, std::stop_source stopper)
        : m_plan(plan), m_reporter(reporter), m_failFast(failFast), m_stopper(std::move(stopper)),
          m_jobs(plan.jobs.size()), m_results(plan.jobs.size()), m_unfinished(plan.jobs.size()) {
        for (std::size_t i = 0; i < m_jobs.size(); ++i) {
            m_jobs[i].job = &plan.jobs[i];
            m_jobs[i].waitingFor = plan.schedules[i].after.size();
            for (const Schedule::Dependency& dependency : plan.schedules[i].after)
                m_jobs[dependency.job].dependents.push_back(i);
            if (m_jobs[i].waitingFor == 0)
                m_ready.insert(i);
        }
    }

    void work(RunThread& thread) {
        Lock lock(m_mutex);
        while (m_unfinished > 0) {
            const auto open =
                std::ranges::find_if(m_open, [&](std::size_t i) { return m_jobs[i].canTakeStep(); });
            if (open != m_open.end())
                takeStep(thread, *open, lock);
            else if (!m_ready.empty())
                startJob(thread, m_ready.extract(m_ready.begin()).value(), lock);
            else
                m_changed.wait(lock);
        }
    }

    Outcome outcome() const { return m_outcome; }

private:
    using Lock = std::unique_lock<std::mutex>;

    void startJob(RunThread& thread, std::size_t index, Lock& lock) {
        JobState& state = m_jobs[index];
        state.started = systemNow();
        state.blocked = inherited(index);
        lock.unlock();
        const Job& forecast = *state.job;
        if (m_stopper.stop_requested())
            state.progress = passOver(m_reporter, forecast, forecast.batches, Outcome::Cancelled, "stopped");
        else if (state.blocked.all)
            state.progress =
                passOver(m_reporter, forecast, forecast.batches, Outcome::Skipped, skippedMessage);
        const bool reached = isSuccess(state.progress.outcome) && reach(thread, index);
        lock.lock();
        if (reached && !state.job->steps.empty())
            m_open.insert(index);
        else
            finishJob(index, lock);
        m_changed.notify_all();
    }

    Blocked inherited(std::size_t index) const {
        Blocked blocked;
        if (m_plan.schedules[index].always)
            return blocked;
        for (const auto& [job, byBatch] : m_plan.schedules[index].after) {
            const Blocked& parent = m_jobs[job].blocked;
            blocked.all = blocked.all || parent.all || (!byBatch && !parent.windows.empty());
            append(blocked.windows, parent.windows);
        }
        std::ranges::sort(blocked.windows);
        blocked.windows.erase(std::unique(blocked.windows.begin(), blocked.windows.end()),
                              blocked.windows.end());
        return blocked;
    }

    /// Plans the job if it is deferred, and announces it. Gives whether its steps may run.
    bool reach(RunThread& thread, std::size_t index) {
        JobState& state = m_jobs[index];
        const Job& forecast = *state.job;
        if (forecast.deferred)
            state.job = &state.replanned.emplace(replan(thread, index));
        const Job& job = *state.job;
        const BatchSet skipped = blockedBatches(forecast, state.blocked);
        RunStarted::Entry entry = entryOf(job);
        entry.batches.add(skipped);
        m_reporter.report(
            JobStarted{entry, job.notes, job.sqlDigest, job.rebuildTable, job.fromScratch, systemNow()});
        if (job.error) {
            const Outcome outcome = m_stopper.stop_requested() ? Outcome::Cancelled : Outcome::Failed;
            state.progress = passOver(m_reporter, job, entry.batches, outcome, toText(*job.error));
            state.progress.error = job.error;
            return false;
        }
        if (!job.held.empty())
            state.progress.add(passOver(m_reporter, job, job.held, Outcome::Held, job.heldReason));
        if (!skipped.empty())
            state.progress.add(passOver(m_reporter, job, skipped, Outcome::Skipped, skippedMessage));
        return true;
    }

    static BatchSet blockedBatches(const Job& job, const Blocked& blocked) {
        BatchSet batches;
        for (const Window& window : blocked.windows)
            if (job.timeline)
                batches.add(job.batches.within(job.timeline->covering(window)));
        return batches;
    }

    Job replan(RunThread& thread, std::size_t index) {
        for (int retry = 1;; ++retry) {
            Job job = m_plan.jobs[index];
            if (auto connection = thread.connection()) {
                job = planOn(thread, **connection, index);
                if (!job.error || (*connection)->execute("select 1", thread.stop()))
                    return job;
            } else {
                job.error = std::move(connection.error());
            }
            thread.disconnect();
            if (!thread.backOff(retry))
                return job;
        }
    }

    Job planOn(RunThread& thread, Connection& connection, std::size_t index) {
        const Job& forecast = m_plan.jobs[index];
        StepNumber step = 0;
        const Session session = thread.session(
            connection, forecast, [&] { return step != 0 ? step : step = thread.startStep(forecast, {}); });
        Job job = m_plan.schedules[index].plan(session, m_jobs[index].blocked, [this] {
            const Lock lock(m_mutex);
            return m_results;
        });
        if (step != 0)
            m_reporter.report(StepFinished{.step = step,
                                           .node = job.node,
                                           .outcome = job.error ? Outcome::Failed : Outcome::Succeeded,
                                           .at = systemNow()});
        return job;
    }

    void takeStep(RunThread& thread, std::size_t index, Lock& lock) {
        JobState& state = m_jobs[index];
        const std::size_t position = state.stepsTaken++;
        const Step& step = state.job->steps[position];
        const auto obstacle = state.obstacle(step);
        state.stepsRunning.insert(position);
        lock.unlock();

        const auto awaitTurn = [&] {
            Lock turn(m_mutex);
            m_changed.wait(turn, [&] {
                return step.order == Step::Order::Free || *state.stepsRunning.begin() == position;
            });
        };
        Progress progress;
        if (m_stopper.stop_requested())
            progress = passOver(m_reporter, *state.job, step.batches, Outcome::Cancelled, "stopped");
        else if (obstacle)
            progress = passOver(m_reporter, *state.job, step.batches, Outcome::Skipped, *obstacle);
        else
            progress = runStep(thread, *state.job, step, awaitTurn);
        progress.halted = progress.halted || (step.essential && !isSuccess(progress.outcome));
        stopIfFailingFast(progress.outcome);

        lock.lock();
        state.progress.add(progress);
        state.stepsRunning.erase(position);
        if (state.stepsRunning.empty() && state.stepsTaken == state.job->steps.size()) {
            m_open.erase(index);
            lock.unlock();
            state.progress.add(redoYielded(thread, *state.job, state.progress));
            lock.lock();
            finishJob(index, lock);
        }
        m_changed.notify_all();
    }

    void stopIfFailingFast(Outcome outcome) {
        if (m_failFast && outcome == Outcome::Failed)
            m_stopper.request_stop();
    }

    void finishJob(std::size_t index, Lock& lock) {
        JobState& state = m_jobs[index];
        const Job& job = *state.job;
        const Progress& progress = state.progress;
        JobFinished finished{job.node,
                             job.name,
                             progress.outcome,
                             progress.message,
                             progress.error,
                             progress.rows,
                             systemNow() - state.started,
                             systemNow()};
        if (progress.outcome == Outcome::Failed && !finished.error)
            finished.error = placeError(job.origin, progress.message);
        lock.unlock();
        m_reporter.report(finished);
        stopIfFailingFast(progress.outcome);
        lock.lock();

        blockDependents(state);
        m_results[index] = {finished.outcome, finished.message, finished.took, finished.rows};
        m_outcome = worse(m_outcome, finished.outcome);
        state.job = &m_plan.jobs[index];
        state.replanned.reset();
        for (const std::size_t dependent : state.dependents)
            if (--m_jobs[dependent].waitingFor == 0)
                m_ready.insert(dependent);
        --m_unfinished;
    }

    static void blockDependents(JobState& state) {
        const Job& job = *state.job;
        if (isSuccess(state.progress.outcome))
            return;
        BatchSet unlanded = job.batches;
        unlanded.remove(state.progress.landed);
        const bool byBatch = job.timeline && job.rebuildTable.empty() && !job.error &&
                             !state.progress.halted && (!state.progress.landed.empty() || !job.fromScratch);
        state.blocked.all =
            state.blocked.all || !byBatch || (unlanded.empty() && state.blocked.windows.empty());
        if (state.blocked.all)
            return;
        for (Window& window : state.blocked.windows)
            window = job.timeline->window(job.timeline->covering(window));
        for (const BatchRange& range : unlanded.ranges())
            state.blocked.windows.push_back(job.timeline->window(range));
    }

    static constexpr const char* skippedMessage = "something that it depends on did not succeed";

    const Plan& m_plan;
    Reporter& m_reporter;
    bool m_failFast;
    std::stop_source m_stopper;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::vector<JobState> m_jobs;
    std::vector<JobResult> m_results;
    std::set<std::size_t> m_ready;
    std::set<std::size_t> m_open; ///< Started, with steps to take or under way.
    std::size_t m_unfinished;
    Outcome m_outcome = Outcome::Succeeded;
};

} // namespace

Outcome runPlan(const Plan& plan, const Connector& connector, const RunListener& listener, bool failFast,
                std::stop_token stop) {
    Reporter reporter(listener);
    RunStarted started{.at = systemNow()};
    std::ranges::transform(plan.jobs, std::back_inserter(started.jobs), entryOf);
    reporter.report(started);

    std::stop_source stopper;
    const std::stop_callback passOn(stop, [&] { stopper.request_stop(); });
    Scheduler scheduler(plan, reporter, failFast, stopper);
    std::vector<std::jthread> threads;
    for (int number = 1; number <= std::max(1, plan.threads); ++number)
        threads.emplace_back([&, number] {
            RunThread thread(number, connector, reporter, stopper.get_token());
            scheduler.work(thread);
        });
    threads.clear();

    reporter.report(RunFinished{scheduler.outcome(), systemNow()});
    return scheduler.outcome();
}

} // namespace daybook
