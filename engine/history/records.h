#pragma once

#include "plan/events.h"

namespace daybook {

using RunId = std::int64_t;
using JobId = std::int64_t;

/// How a run was asked for, as the user would type it.
struct RunInfo {
    std::string command;
    std::string origin; ///< "cli" or "window".
    std::string selection;
    std::string vars;
    std::string flags;
};

struct RunRecord {
    RunId id = 0;
    RunInfo info;
    Outcome outcome = Outcome::Running;
    Instant started;
    std::optional<Instant> finished; ///< For an interrupted run, the last time that it was heard from.
    std::map<Outcome, std::int64_t> jobs;
    std::map<Outcome, std::int64_t> attempts;
};

/// A job that its run has yet to reach is Running, with no `started`.
struct JobRecord {
    JobId id = 0;
    std::string node;
    std::string name;
    std::string kind;
    std::optional<Timeline> timeline;
    BatchSet batches;
    Outcome outcome = Outcome::Running;
    std::string message;
    std::optional<Diagnostic> error;
    std::vector<std::string> notes; ///< The plan's, then what its templates logged.
    std::optional<std::int64_t> rows;
    std::optional<Instant> started;
    Duration took{};
};

struct StepRecord {
    StepNumber number = 0;
    JobId job = 0;
    BatchSet batches;
    int thread = 0;
    Outcome outcome = Outcome::Running;
    std::string message;
    Instant started;
    Duration took{};
};

struct AttemptRecord {
    RunId run = 0;
    JobId job = 0;
    StepNumber step = 0; ///< 0 if it was never started.
    Batch batch = 0;     ///< On its job's timeline.
    Window window;
    Outcome outcome = Outcome::Running;
    std::int64_t deleted = 0;
    std::int64_t inserted = 0;
    std::int64_t keysMoved = 0;
    std::string message;
    Instant at;         ///< When it ended; while it runs, when it began.
    bool aside = false; ///< Into the table of a rebuild that its job did not swap in.
};

/// A run, less its statements.
struct RunLog {
    RunRecord run;
    std::vector<JobRecord> jobs;
    std::vector<StepRecord> steps;       ///< By number.
    std::vector<AttemptRecord> attempts; ///< By job, then batch.
};

/// A statement as it was sent. A seed's long INSERTs are cut short.
struct StatementRecord {
    StepNumber step = 0;
    std::string sql;
    Purpose purpose = Purpose::Write;
    Instant started;
    std::optional<Duration> took; ///< Nullopt while it runs, and for good if the process died meanwhile.
    std::optional<std::int64_t> rows;
    std::string error;
};

struct RunFilter {
    /// Part of a command, a model's name, a message or a statement, in any case of its ASCII letters.
    std::string text;
    bool problemsOnly = false; ///< Leaves out the runs that succeeded or are running.
    std::int64_t limit = 500;
};

/// Changes whenever a run starts, ends or sends a statement.
struct Pulse {
    RunId lastRun = 0;
    std::int64_t running = 0;
    std::int64_t lastStatement = 0;
    bool operator==(const Pulse&) const = default;
};

struct UnfinishedWindow {
    Window window;
    Outcome outcome = Outcome::Failed;
    std::string vars; ///< Those of the run that tried it.
};

/// What is left to do for a node.
struct Unfinished {
    std::string node;
    Outcome lastJob = Outcome::Succeeded; ///< Of the last job that has ended.
    RunInfo lastRun;                      ///< That job's run.
    /// Whose last attempt failed, or was cancelled, interrupted or skipped. Oldest first.
    std::vector<UnfinishedWindow> failed;
    std::vector<UnfinishedWindow> held;
    bool rebuilding = false; ///< See History::rebuilds.
};

/// A full refresh that has not been swapped in.
struct Rebuild {
    struct Done {
        std::optional<Tally> inputs;
        Instant at;
        std::int64_t inserted = 0;
        std::string contentDigest;
    };

    std::string table;
    std::string sqlDigest;
    Timeline timeline;
    BatchSet batches; ///< All that its jobs announced.
    bool alive = false;
    std::string vars; ///< Of the run that last worked on it.

    std::map<Batch, Done> done;
};

/// The last success of a batch in the live table.
struct Build {
    std::optional<Tally> inputs;
    std::int64_t rows = 0;
    std::string sqlDigest;
    Instant at;
};

struct LastAttempt {
    Outcome outcome = Outcome::Succeeded;
    RunId run = 0;
    Instant at;
};

/// What history knows of one batch. It outlives the logs of its runs.
struct BatchRecord {
    std::optional<LastAttempt> last;
    std::optional<Build> build;
    std::int64_t keysMoved = 0; ///< Rows that other batches have taken from it since it was built.
};

using BatchRecords = std::map<Batch, BatchRecord>;

/// What a batch's rows are taken to have been made from.
struct Sighting {
    std::optional<Tally> inputs;
    Tally table;
    std::string sqlDigest;
    Instant at;
    bool operator==(const Sighting&) const = default;
};

/// A model's counts, as they were last taken.
struct StoredCounts {
    struct Input {
        std::string name;
        std::map<Batch, std::int64_t> rows;
        std::int64_t undated = 0;
        bool operator==(const Input&) const = default;
    };

    std::string subject; ///< Names the table and its timeline. Counts of another subject are of no use.
    Instant at;
    Batch through = 0; ///< The last batch that had begun.
    bool tableExists = false;
    bool rowForRow = false;
    bool hasDatedInputs = true;
    bool needsScan = false;
    Tallies table;
    std::int64_t undated = 0;
    std::optional<Tallies> inputs; ///< Combined. Nullopt where they could not be counted.
    std::vector<Input> eachInput;
    std::string absentInput; ///< The name of one that does not exist, and so could not be counted.
    std::map<Batch, std::int64_t> superseded; ///< Input rows whose keys the table has in later batches.
    std::map<Batch, Sighting> sightings;
    bool operator==(const StoredCounts&) const = default;
};

} // namespace daybook
