#pragma once

#include "ui/backfill/run_queue.h"
#include "ui/calendar/picks.h"

namespace daybook {

/// Whether it warns of something that a setting would cure, such as a column that the table ignores.
bool callsForAChange(const Note& note);

/// What the user asked of a backfill.
struct BackfillChoice {
    Picked batches;
    std::map<std::string, Timeline> timelines; ///< Those that the batches were picked on.
    bool downstream = false;
    bool newestFirst = false;
    std::optional<int> threads;
};

struct BackfillPlan {
    Workspace workspace;
    BackfillChoice choice;
    Result<std::shared_ptr<const PreparedRun>> prepared;
    /// From history, if it has timed each of the models.
    std::optional<Duration> estimate;
    /// By node, from the calendars, for the jobs whose plan did not count them.
    std::map<std::string, std::int64_t> rowsLastCounted;
    /// The same for a POSIX shell, a command a line.
    std::string daybookCommands;
    std::string dbtCommands;

    std::optional<std::int64_t> rowsToReplace(const Job& job) const;

    /// Nullopt unless the rows of every job's batches were counted.
    std::optional<std::int64_t> rowsToReplace() const;
    /// It replaces no row, costs no money and has nothing to warn of, so it needs no second question.
    bool onlyAdds() const;
    /// It must have been prepared.
    RunOrder order() const { return {workspace, (*prepared)->request, *prepared, estimate}; }
};

/// Blocks on the warehouse, which it only reads.
BackfillPlan planBackfill(const Workspace& workspace, const BackfillChoice& choice, std::stop_token stop);

} // namespace daybook
