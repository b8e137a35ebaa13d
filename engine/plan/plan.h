#pragma once

#include "batch/batch_set.h"
#include "plan/tally.h"

#include <string>
#include <vector>

namespace daybook {

enum class Purpose { Prepare, Hook, Stage, Check, Begin, Write, Commit, Cleanup };

struct Statement {
    std::string sql; ///< Final: it is sent as it stands. Mask secrets before showing it.
    Purpose purpose = Purpose::Write;
};

/// Work that lands whole or not at all, on one connection.
struct Step {
    BatchSet batches; ///< Empty for a node that has none.
    std::vector<Statement> statements;
};

/// Something that the user should know before the run, such as where the result will differ from dbt's.
struct Note {
    std::string text;
    bool warning = false;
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
};

struct Plan {
    std::vector<Job> jobs; ///< Each after those that it depends on.
    Instant now;
    int threads = 1;
};

} // namespace daybook
