#pragma once

#include "batch/batch_set.h"
#include "connection/connection.h"

#include <map>

namespace daybook {

/// History stores these as numbers, so a new one goes last.
enum class Purpose { Prepare, Hook, Stage, Check, Begin, Write, Commit, Cleanup };

/// What a statement's result tells the run. "By batch" is rows of a batch key and a count.
enum class Reading {
    None,
    RowsWritten,
    StagedRows, ///< By batch.
    TableRows,  ///< By batch: what the table holds before the step.
    /// `TableRows`, and by batch the table's other rows that may have staged keys. If there are any,
    /// `MovedKeys` follows up.
    TableRowsAndSuspects,
    MovedKeys, ///< By batch: the table's rows outside the step whose keys are staged.
    LostKeys,  ///< A count of the table's keys in the window that are not staged.
    LostRows,  ///< How many more rows the table has than its replacement, where their batches cannot be told.
    RepeatedKeys,  ///< A count that is not zero if a key is staged twice.
    Refusal,       ///< A count that must be zero; `Statement::refusal` says of what.
    TestResult,    ///< The failures, then whether to warn and whether to fail, as 0 or 1.
    StraySample,   ///< Follow-up: a few staged rows that lie outside the window.
    EarliestInput, ///< Follow-up: batch keys, the least of which holds an input's earliest row.
    KeysYielded,   ///< Follow-up: deletes the staged rows whose keys are in `Guard::later`.
    KeysRemoved,   ///< Follow-up: deletes the table's rows outside the step whose keys are staged.
};

struct Statement {
    std::string sql; ///< Sent as it stands. Mask secrets before showing it.
    Purpose purpose = Purpose::Write;
    Reading reading = Reading::None;
    /// Only a forecast: `Step::rest` settles it once the statements before it have run.
    bool deferred = false;
    /// Once this has succeeded, the step's work is in the table for good.
    bool lands = false;
    /// A write that changes the table's columns. It may commit, so no row is deleted before it.
    bool alters = false;
    std::string refusal;
    /// The refusal is of rows that would be deleted, and only waits for consent.
    bool holds = false;
    /// Sent instead of `sql`, which then only describes them.
    std::vector<PartitionCopy> copies;
};

/// What the checks of a step have read so far.
struct Findings {
    using RowsByBatch = std::map<Batch, std::int64_t>;

    std::optional<RowsByBatch> staged;
    std::int64_t stagedUndated = 0;
    RowsByBatch table;
    RowsByBatch movedKeys;
    std::int64_t movedUndated = 0;
    std::int64_t lostKeys = 0;
    std::int64_t lostRows = 0;
    std::int64_t yielded = 0; ///< Staged rows that were left out for their versions in later batches.
    std::optional<std::int64_t> rows;
};

/// What a step's checks allow. They are judged just before its first write.
struct Guard {
    enum class Scope {
        Batches,    ///< The step replaces its batches, and every staged row must lie in them.
        WholeTable, ///< The staged rows replace the table.
        Unbounded,  ///< Rows of any batch may be staged, and none is deleted unless a later guard says so.
    };

    Scope scope = Scope::Batches;
    bool allowDelete = false;
    /// Batches bear on each other through their keys, so only a batch alone can be judged finally.
    bool keyed = false;
    /// The output is cut to the window, so a stray row is one with no time, and every batch has it.
    bool clipped = false;
    std::string strayHint;
    /// Later batches that this run replaces too. A key that one of them holds stays there, as that batch may
    /// yet fail; the step leaves it out, and is done again once they have ended.
    BatchSet later;
    bool laterHaveLanded = false;
};

/// The warehouse, as lent to planning that happens during a run.
struct Session {
    Connection* connection = nullptr;
    Access access = Access::Read; ///< What templates may do.
    std::stop_token stop;
    std::function<void(std::string_view sql, const SqlResult& result, Duration took)> onStatement;
    std::function<void(std::string_view message)> onLog;
    /// Where the connection only reads, another on which temporary tables can be made.
    std::function<Result<Connection*>()> scratch;
};

/// Work that lands whole or not at all, on one connection.
struct Step {
    enum class Order {
        Free,
        CommitInTurn, ///< May be staged early, but begins its transaction after the steps before it have
                      ///< ended.
        Alone,        ///< Starts after the steps before it have ended, and ends before the next starts.
    };
    /// What it needs of the steps before it, or else it is skipped.
    enum class Needs { Nothing, AnyBatch, AllSuccess };

    BatchSet batches; ///< Empty for a node that has none.
    std::vector<Statement> statements;
    std::vector<Statement> followUps; ///< Sent only when a check asks for them.
    std::vector<std::string> rollback;
    std::optional<Guard> guard;
    Order order = Order::Free;
    Needs needs = Needs::Nothing;
    /// If it fails, the steps after it are skipped.
    bool essential = false;
    /// Running it twice leaves what running it once does.
    bool repeatable = true;
    /// It runs SQL of the user's that may change the session, which is therefore not used again.
    bool spoilsSession = false;
    /// It also fills whatever other batches its staged rows fall in.
    bool findsBatches = false;
    /// Plans the deferred statements. The step that it gives takes over from this one.
    std::function<Result<Step>(const Session&, const Findings&)> rest;
    /// Plans some of the batches by themselves, to find the bad ones among several.
    std::function<Result<Step>(const BatchSet&)> narrow;
    /// For a step that cannot be narrowed: plans it again, leaving alone the batches that were held.
    std::function<Result<Step>(const BatchSet& held)> without;
};

} // namespace daybook
