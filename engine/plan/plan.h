#pragma once

#include "plan/outcome.h"
#include "plan/step.h"
#include "plan/tally.h"

namespace daybook {

/// Something that the user should know before the run, such as where the result will differ from dbt's.
struct Note {
    std::string text;
    bool warning = false;
};

/// Where a job's SQL came from, to lead from the warehouse's error to a line.
struct Origin {
    std::string file;
    std::string sql;
    std::vector<int> sourceLines;
};

/// What a run does for one node.
struct Job {
    std::string node; ///< dbt's unique id.
    std::string name;
    std::string kind; ///< view, table, microbatch, seed, test, hook and so on.
    std::optional<Timeline> timeline;
    BatchSet batches;
    std::vector<Step> steps;
    std::vector<Note> notes;
    /// Its steps depend on what earlier jobs build. Those shown are a forecast; it is planned when reached.
    bool deferred = false;
    std::optional<Diagnostic> error; ///< Why it cannot run.
    /// The rows that the table now holds in the batches, if they were counted.
    std::optional<std::int64_t> rowsToReplace;
    std::optional<std::int64_t> estimatedBytes;
    std::string sqlDigest; ///< Of the model's SQL, whatever its comments, white space and window.

    Origin origin;
    std::optional<Tallies> inputs;
    std::map<Batch, std::string> contentDigests;
    std::string rebuildTable;
    bool fromScratch = false;
    /// Plans again a batch that yielded keys to later ones, now that those given are known to have landed.
    std::function<Result<Step>(Batch batch, const BatchSet& landed)> redo;
    int maxWriters = 0; ///< Steps at once; 0 for no limit.
    /// Batches that wait for consent before any work is done. The job then has no steps.
    BatchSet held;
    std::string heldReason;
};

/// What a job's failures keep from those that depend on it.
struct Blocked {
    bool all = false;
    std::vector<Window> windows;
};

struct JobResult {
    Outcome outcome = Outcome::Running;
    std::string message;
    Duration took{};
    std::optional<std::int64_t> rows; ///< Written; for a data test, failing.
};

/// How a job stands among the others.
struct Schedule {
    struct Dependency {
        std::size_t job = 0;
        /// Each batch needs only that job's batches that overlap it, and a view passes the same on.
        bool byBatch = false;
    };

    std::vector<Dependency> after;
    bool always = false; ///< It runs whatever became of those before it.
    /// Plans a deferred job, less the batches that are skipped. The results are those of all jobs so far.
    std::function<Job(const Session&, const Blocked&, const std::function<std::vector<JobResult>()>& results)>
        plan;
};

struct Plan {
    std::vector<Job> jobs;           ///< Each after those that it depends on.
    std::vector<Schedule> schedules; ///< One for each job.
    Instant now;
    int threads = 1;
};

} // namespace daybook
