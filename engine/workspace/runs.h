#pragma once

#include "compile/selection.h"
#include "plan/events.h"
#include "workspace/workspace.h"

namespace daybook {

enum class Command { Run, Seed, Test, Build, Backfill, Retry };

std::string_view commandName(Command command);

/// Which batches a backfill takes from each selected model's calendar.
struct StateFilter {
    bool missing = false;
    bool stale = false;
    bool outdated = false;
    bool failed = false;

    bool any() const { return missing || stale || outdated || failed; }
};

struct RunRequest {
    Command command = Command::Run;
    Selection selection;
    /// --event-time-start and --event-time-end, read in each model's zone.
    std::string eventTimeStart;
    std::string eventTimeEnd;

    /// A backfill takes the union of these three. Selected models downstream follow with the batches that
    /// overlap.
    std::string batchList;                   ///< For the models that the selection names.
    std::map<std::string, BatchSet> batches; ///< By node id; these models count as selected.
    StateFilter states;

    bool fullRefresh = false;
    bool failFast = false;
    bool allowDelete = false;
    bool newestFirst = false;
    bool scan = false; ///< Consent to count by scanning, for `states`, where scans cost money.
    std::optional<int> threads;
    /// Plan every job now, as far as can be foreseen, to show it. Otherwise each is planned when reached.
    bool preview = true;
    std::string origin = "cli"; ///< Or "window".
};

struct PlanContext;

struct PreparedRun {
    RunRequest request;
    Plan plan;
    std::vector<Diagnostic> warnings;
    std::shared_ptr<const PlanContext> context;
    std::map<std::string, std::vector<std::string>> deadTables; ///< By node id: what the run clears away.
};

struct RunSummary {
    std::int64_t id = 0; ///< In history; 0 if there was nothing to do.
    Outcome outcome = Outcome::Succeeded;
    std::vector<JobFinished> jobs;
    std::map<Outcome, std::int64_t> attempts;
    std::map<std::string, BatchSet> held; ///< By node id.
    std::vector<Diagnostic> warnings;
};

/// Changes nothing in the warehouse. Fails where nothing could start.
Result<PreparedRun> prepareRun(const Workspace& workspace, const RunRequest& request,
                               std::stop_token stop = {});

/// Carries out the plan, and records it in history before telling the listener of each event.
Result<RunSummary> executeRun(const Workspace& workspace, const PreparedRun& run, const RunListener& listener,
                              std::stop_token stop = {});

} // namespace daybook
