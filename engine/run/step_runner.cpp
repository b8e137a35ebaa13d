#include "run/step_runner.h"

#include "base/containers.h"
#include "run/step_attempt.h"

#include <algorithm>
#include <array>
#include <utility>

namespace daybook {
namespace {

Attempt landedAttempt(const Job& job, const Findings& findings, Batch batch) {
    Attempt attempt{.batch = batch,
                    .deleted = valueAt(findings.table, batch),
                    .inserted =
                        findings.staged ? valueAt(*findings.staged, batch) : findings.rows.value_or(0),
                    .contentDigest = valueAt(job.contentDigests, batch)};
    if (job.inputs)
        attempt.inputs = valueAt(*job.inputs, batch);
    return attempt;
}

std::vector<Attempt> settle(const Job& job, const StepAttempt& tried) {
    std::vector<Attempt> attempts;
    attempts.reserve(tried.held.size());
    for (const auto& [batch, reason] : tried.held)
        attempts.push_back({.batch = batch, .outcome = Outcome::Held, .message = reason});
    for (const Batch batch : tried.batches.batches()) {
        if (tried.succeeded())
            attempts.push_back(landedAttempt(job, tried.findings, batch));
        else if (!tried.held.contains(batch))
            attempts.push_back({.batch = batch, .outcome = tried.outcome, .message = tried.message});
    }
    if (tried.succeeded() && !attempts.empty())
        attempts.front().keysMoved = tried.findings.movedKeys;
    if (tried.succeeded() && tried.findings.yielded > 0)
        attempts.front().keysMoved[attempts.front().batch] = tried.findings.yielded;
    return attempts;
}

Progress conclude(Reporter& reporter, const Job& job, const StepAttempt& tried) {
    const std::vector<Attempt> attempts = settle(job, tried);
    Progress progress{.outcome = tried.outcome,
                      .message = tried.message,
                      .error = tried.error,
                      .halted = tried.hookFailed,
                      .unreachable = tried.worthRetrying && tried.error};
    if (tried.succeeded())
        progress.landed = tried.batches;
    if (attempts.empty() && (tried.succeeded() || job.kind == "test"))
        progress.rows = tried.findings.rows;
    for (const Attempt& attempt : attempts)
        progress.rows = progress.rows.value_or(0) + attempt.inserted;
    reporter.report(
        StepFinished{tried.number, job.node, tried.outcome, tried.message, attempts, systemNow()});
    return progress;
}

void abandon(Reporter& reporter, const Job& job, const StepAttempt& tried, std::string_view sequel) {
    const std::string message = tried.message.empty() ? "its batches cannot land together" : tried.message;
    reporter.report(StepFinished{
        tried.number, job.node, tried.outcome, message + "\n" + std::string(sequel), {}, systemNow()});
}

Progress runParts(RunThread& thread, const Job& job, const Step& whole, const std::vector<BatchSet>& parts,
                  const std::function<void()>& awaitTurn) {
    Progress progress;
    for (const BatchSet& part : parts) {
        const bool blocked =
            progress.unreachable || (whole.needs == Step::Needs::AllSuccess && !isSuccess(progress.outcome));
        if (thread.stop().stop_requested())
            progress.add(passOver(thread.reporter(), job, part, Outcome::Cancelled, "stopped"));
        else if (blocked)
            progress.add(passOver(thread.reporter(), job, part, Outcome::Skipped, "an earlier batch failed"));
        else if (const Result<Step> step = whole.narrow(part))
            progress.add(runStep(thread, job, *step, awaitTurn));
        else
            progress.add(passOver(thread.reporter(), job, part, Outcome::Failed, toText(step.error())));
    }
    return progress;
}

/// Settles the batches that were held, and lets the step's others go on.
Progress runUnheld(RunThread& thread, const Job& job, const Step& step, StepAttempt tried,
                   const std::function<void()>& awaitTurn) {
    BatchSet held;
    BatchSet others = std::exchange(tried.batches, {});
    for (const auto& [batch, reason] : tried.held) {
        held.add(batch);
        others.remove(batch);
    }
    Progress progress = conclude(thread.reporter(), job, tried);
    if (!others.empty())
        progress.add(runParts(thread, job, {.narrow = [&](const BatchSet&) { return step.without(held); }},
                              {others}, awaitTurn));
    return progress;
}

} // namespace

void Progress::add(const Progress& other) {
    if (worse(outcome, other.outcome) != outcome) {
        outcome = other.outcome;
        message = other.message;
        error = other.error;
    }
    landed.add(other.landed);
    toRedo.add(other.toRedo);
    halted = halted || other.halted;
    unreachable = unreachable || other.unreachable;
    if (other.rows)
        rows = rows.value_or(0) + *other.rows;
}

Progress runStep(RunThread& thread, const Job& job, const Step& step,
                 const std::function<void()>& awaitTurn) {
    StepAttempt tried = attemptStep(thread, job, step, awaitTurn);
    for (int retry = 1; tried.worthRetrying && thread.backOff(retry); ++retry) {
        abandon(thread.reporter(), job, tried, "Trying again.");
        tried = attemptStep(thread, job, step, awaitTurn);
    }
    if (tried.sqlFailed && !tried.landed && step.narrow && step.batches.size() > 1)
        tried.parts = halves(step.batches);
    if (tried.outcome == Outcome::Succeeded && tried.findings.yielded > 0 && !step.guard->laterHaveLanded) {
        thread.reporter().report(
            StepFinished{tried.number,
                         job.node,
                         tried.outcome,
                         "Later batches hold some of its keys. It is done again after them.",
                         {},
                         systemNow()});
        return {.toRedo = step.batches};
    }
    if (step.without && !tried.held.empty())
        return runUnheld(thread, job, step, std::move(tried), awaitTurn);
    if (tried.parts.empty())
        return conclude(thread.reporter(), job, tried);
    abandon(thread.reporter(), job, tried, "Trying its batches apart.");
    return runParts(thread, job, step, tried.parts, awaitTurn);
}

Progress redoYielded(RunThread& thread, const Job& job, const Progress& progress) {
    BatchSet landed = progress.landed;
    landed.add(progress.toRedo);
    const Step again{.narrow = [&](const BatchSet& one) { return job.redo(one.span().first, landed); }};
    return runParts(thread, job, again, singles(progress.toRedo), [] {});
}

Progress passOver(Reporter& reporter, const Job& job, const BatchSet& batches, Outcome outcome,
                  const std::string& message) {
    const StepAttempt untried{.outcome = outcome, .message = message, .batches = batches};
    return batches.empty() ? Progress{.outcome = outcome, .message = message}
                           : conclude(reporter, job, untried);
}

Outcome worse(Outcome a, Outcome b) {
    constexpr std::array order{Outcome::Succeeded, Outcome::Warned, Outcome::Skipped, Outcome::Held,
                               Outcome::Cancelled, Outcome::Failed, Outcome::Unknown};
    return std::ranges::find(order, a) < std::ranges::find(order, b) ? b : a;
}

} // namespace daybook
