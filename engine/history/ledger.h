#pragma once

#include "history/database.h"
#include "history/records.h"

/// The writes that keep each node's and batch's latest record in step with the logs. The caller holds a write
/// transaction.
namespace daybook::ledger {

/// A job, as much as its attempts need of it.
struct JobEntry {
    JobId id = 0;
    RunId run = 0;
    std::string node;
    std::optional<Timeline> timeline;
    BatchSet batches;
    std::string sqlDigest;
    std::string rebuild;
};

/// Puts the attempt in the run's log, in the place of the job's earlier one for that batch.
void logAttempt(Database& database, const JobEntry& job, StepNumber step, const Attempt& attempt, Instant at);

/// Logs attempts that have ended, and makes each its batch's last.
void settle(Database& database, const JobEntry& job, StepNumber step, const std::vector<Attempt>& attempts,
            Instant at);

/// Ends the job. Unless it succeeded, its batches that are not settled end as it did.
void closeJob(Database& database, const JobEntry& job, Outcome outcome, Instant at);

void openRebuild(Database& database, const JobEntry& job);
void forgetRebuild(Database& database, std::string_view node, std::string_view table);

/// For a table that is made anew. Its failed windows are still to be done.
void forgetBuilds(Database& database, std::string_view node);

} // namespace daybook::ledger
