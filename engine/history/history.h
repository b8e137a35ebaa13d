#pragma once

#include "history/records.h"

#include <filesystem>

namespace daybook {

class Database;

/// One target's runs and cached counts, in a file that several processes may use at once.
/// One thread uses the object at a time. It is cheap to open, so open it for each task.
class History {
public:
    /// Does not make the file: where there is none, it reads as empty. Runs whose process has died become
    /// interrupted here.
    static Result<History> open(const std::filesystem::path& path);
    /// Makes the file and its folder if need be, to store counts.
    static Result<History> create(const std::filesystem::path& path);

    /// Newest first.
    Result<std::vector<RunRecord>> runs(const RunFilter& filter = {}) const;
    /// Fails if there is no such run.
    Result<RunLog> log(RunId run) const;
    /// Of one step, or else of the whole run.
    Result<std::vector<StatementRecord>> statements(RunId run, std::optional<StepNumber> step = {}) const;
    /// The steps of a run with a statement that holds the text, or whose error does.
    Result<std::vector<StepNumber>> stepsMentioning(RunId run, std::string_view text) const;
    /// Newest first.
    Result<std::vector<AttemptRecord>> attempts(std::string_view node, const Timeline& timeline, Batch batch,
                                                std::int64_t limit = 20) const;

    Result<Pulse> pulse() const;

    /// Each node whose last job did not succeed, or that has failed or held windows or a rebuild.
    Result<std::vector<Unfinished>> unfinished() const;
    /// Newest first.
    Result<std::vector<Rebuild>> rebuilds(std::string_view node) const;
    Result<> forgetRebuild(std::string_view node, std::string_view table);

    /// Attempts into a rebuild's table are left out until it has been swapped in.
    Result<BatchRecords> batches(std::string_view node, const Timeline& timeline) const;
    /// The wall time that a batch of the node has lately taken.
    Result<std::optional<Duration>> timePerBatch(std::string_view node) const;

    Result<std::optional<StoredCounts>> counts(std::string_view node) const;
    /// By node. Counts that are older than those stored are dropped.
    Result<> storeCounts(const std::map<std::string, StoredCounts>& counts);

    /// Deletes the logs of the runs that ended before the time, and gives their number. What calendars, retry
    /// and rebuilds need is kept.
    Result<std::int64_t> prune(Instant before);

private:
    explicit History(std::shared_ptr<Database> database) : m_database(std::move(database)) {}

    std::shared_ptr<Database> m_database;
};

} // namespace daybook
