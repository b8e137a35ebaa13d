#pragma once

#include "plan/outcome.h"
#include "plan/plan.h"

#include <functional>
#include <variant>

namespace daybook {

/// Numbers a run's attempts at steps, from 1. A step that is retried or narrowed makes new ones.
using StepNumber = int;

/// The run is about to begin, with these jobs. A job's batches may still change when it is reached.
struct RunStarted {
    struct Entry {
        std::string node;
        std::string name;
        std::string kind;
        std::optional<Timeline> timeline;
        BatchSet batches;
    };
    std::vector<Entry> jobs;
    Instant at;
};

/// A job was reached, and these are the batches that it will try.
struct JobStarted {
    RunStarted::Entry job;
    std::vector<Note> notes;
    std::string sqlDigest;
    /// The table that a full refresh is building aside, if it is. Its batches are not in the live table until
    /// the job has succeeded.
    std::string rebuildTable;
    /// The table is being made anew, so that what was known of its other batches no longer holds.
    bool fromScratch = false;
    Instant at;
};

struct StepStarted {
    StepNumber step = 0;
    std::string node;
    BatchSet batches;
    int thread = 0;
    Instant at;
};

/// A step is about to send a statement. A template's own queries are only reported once they have finished.
struct StatementStarted {
    StepNumber step = 0;
    std::string sql; ///< With secrets masked.
    Purpose purpose = Purpose::Write;
    Instant at;
};

struct StatementFinished {
    StepNumber step = 0;
    std::string sql; ///< As sent, with secrets masked.
    Purpose purpose = Purpose::Write;
    Instant started;
    Duration took{};
    std::optional<std::int64_t> rows;
    std::string error;
};

/// How one batch fared.
struct Attempt {
    Batch batch = 0;
    Outcome outcome = Outcome::Succeeded;
    std::int64_t deleted = 0;
    std::int64_t inserted = 0;
    /// Rows taken from other batches, by batch, because their keys are now in this one or its step.
    std::map<Batch, std::int64_t> keysMoved;
    std::optional<Tally> inputs; ///< What the inputs held just before, if they were counted.
    /// In a rebuild, a checksum of all that the batch read, by which a resumed one sees what has changed.
    std::string contentDigest;
    std::string message;
};

struct StepFinished {
    StepNumber step = 0; ///< 0 for batches that ended without being started: skipped or cancelled.
    std::string node;
    Outcome outcome = Outcome::Succeeded;
    std::string message;
    /// The batches whose fate is settled. One of the step's that is not here will be tried in another step;
    /// one here need not have been announced, as dynamic partitions are only found by running.
    std::vector<Attempt> attempts;
    Instant at;
};

/// Every job of a run ends with one, even if it was never started.
struct JobFinished {
    std::string node;
    std::string name;
    Outcome outcome = Outcome::Succeeded;
    std::string message;
    std::optional<Diagnostic> error;  ///< With the model's file, and its line where the error names one.
    std::optional<std::int64_t> rows; ///< Written; for a data test, failing.
    Duration took{};
    Instant at;
};

/// A template called log() or print().
struct Logged {
    std::string node;
    std::string message;
    Instant at;
};

struct RunFinished {
    Outcome outcome = Outcome::Succeeded;
    Instant at;
};

using RunEvent = std::variant<RunStarted, JobStarted, StepStarted, StatementStarted, StatementFinished,
                              StepFinished, JobFinished, Logged, RunFinished>;

/// Called on the run's threads, one call at a time.
using RunListener = std::function<void(const RunEvent&)>;

} // namespace daybook
