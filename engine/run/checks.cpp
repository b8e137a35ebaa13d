#include "run/checks.h"

#include "base/containers.h"
#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace daybook {
namespace {

using RowsByBatch = Findings::RowsByBatch;

tl::expected<std::int64_t, SqlError> countIn(const Row& row, std::size_t column) {
    if (column < row.size())
        if (const auto count = parseInteger(split(row[column].value_or("0"), ".").front()))
            return *count;
    return tl::unexpected(SqlError{.message = "a check did not give the count that was asked for"});
}

tl::expected<std::int64_t, SqlError> onlyCount(const QueryResult& result, std::size_t column = 0) {
    return countIn(result.rows.size() == 1 ? result.rows.front() : Row(), column);
}

std::optional<Batch> batchIn(const Row& row, const Timeline& timeline) {
    return !row.empty() && row.front() ? timeline.batchOfKey(*row.front()) : std::nullopt;
}

/// Gives the count of rows that have no batch.
tl::expected<std::int64_t, SqlError> readByBatch(const QueryResult& result, const Timeline& timeline,
                                                 RowsByBatch& batches) {
    std::int64_t undated = 0;
    batches.clear();
    for (const Row& row : result.rows) {
        TRY_ASSIGN(const std::int64_t count, countIn(row, 1));
        const auto batch = batchIn(row, timeline);
        (batch ? batches[*batch] : undated) += count;
    }
    return undated;
}

std::string sampleText(const QueryResult& sample) {
    constexpr std::size_t maxColumns = 8;
    constexpr int maxCharacters = 40;
    std::string text;
    for (const Row& row : sample.rows) {
        text += "\n  ";
        for (std::size_t i = 0; i < std::min(row.size(), maxColumns); ++i)
            text += fmt::format("{}{}={:.{}}", i > 0 ? ", " : "", sample.columns[i].name,
                                row[i].value_or("NULL"), maxCharacters);
    }
    return text;
}

Verdict objectToStrays(const Job& job, const Step& step, const Findings& findings, const FollowUp& followUp) {
    std::int64_t outside = 0;
    for (const auto& [batch, rows] : *findings.staged)
        if (step.guard->scope == Guard::Scope::Batches && !step.batches.contains(batch))
            outside += rows;
    if (outside == 0 && findings.stagedUndated == 0)
        return std::nullopt;
    if (step.narrow && step.batches.size() > 1 && !step.guard->clipped)
        return Objection{.parts = halves(step.batches)};

    std::vector<std::string> faults;
    if (outside > 0)
        faults.push_back(fmt::format("{} outside the window of {}", counted(outside, "row"),
                                     batchListText(step.batches, *job.timeline)));
    if (findings.stagedUndated > 0)
        faults.push_back(counted(findings.stagedUndated, "row") + " with a NULL or unreadable time");
    TRY_ASSIGN(const auto samples, followUp(Reading::StraySample));
    return Objection{.message = fmt::format("the model gave {}, so nothing was written:{}\n{}",
                                            join(faults, " and "), joinMapped(samples, "", sampleText),
                                            step.guard->strayHint)};
}

tl::expected<void, SqlError> readSuspects(const Job& job, const Step& step, const QueryResult& result,
                                          Findings& findings, const FollowUp& followUp) {
    TRY_ASSIGN(const std::int64_t undated, readByBatch(result, *job.timeline, findings.table));
    const auto elsewhere =
        std::erase_if(findings.table, [&](const auto& rows) { return !step.batches.contains(rows.first); });
    if (undated == 0 && elsewhere == 0)
        return {};
    TRY_ASSIGN(const auto moved, followUp(Reading::MovedKeys));
    TRY_ASSIGN(findings.movedUndated, readByBatch(moved.at(0), *job.timeline, findings.movedKeys));
    return {};
}

Verdict judgeTest(const QueryResult& result, Findings& findings) {
    TRY_ASSIGN(findings.rows, onlyCount(result, 0));
    TRY_ASSIGN(const std::int64_t warns, onlyCount(result, 1));
    TRY_ASSIGN(const std::int64_t fails, onlyCount(result, 2));
    if (warns == 0 && fails == 0)
        return std::nullopt;
    return Objection{.outcome = fails != 0 ? Outcome::Failed : Outcome::Warned,
                     .message = "got " + counted(*findings.rows, "result")};
}

tl::expected<std::set<Batch>, SqlError> earliestInputBatches(const Timeline& timeline,
                                                             const FollowUp& followUp) {
    TRY_ASSIGN(const auto inputs, followUp(Reading::EarliestInput));
    std::set<Batch> earliest;
    for (const QueryResult& input : inputs) {
        std::set<Batch> batches;
        for (const Row& row : input.rows)
            if (const auto batch = batchIn(row, timeline))
                batches.insert(*batch);
        if (!batches.empty())
            earliest.insert(*batches.begin());
    }
    return earliest;
}

tl::expected<std::map<Batch, std::string>, SqlError>
batchesThatLoseRows(const Job& job, const Findings& findings, const FollowUp& followUp) {
    std::map<Batch, std::string> held;
    std::optional<std::set<Batch>> earliest;
    for (const auto& [batch, before] : findings.table) {
        const std::int64_t after = valueAt(*findings.staged, batch);
        if (after == 0) {
            held[batch] = fmt::format("it would empty a window that holds {}", counted(before, "row"));
        } else if (after < before) {
            if (!earliest) {
                TRY_ASSIGN(earliest, earliestInputBatches(*job.timeline, followUp));
            }
            if (earliest->contains(batch))
                held[batch] =
                    fmt::format("it would shrink from {} to {} the window that holds its input's earliest "
                                "row, which may have partly expired",
                                counted(before, "row"), after);
        }
    }
    return held;
}

std::optional<std::string> keyHold(const Job& job, const Step& step, const Findings& findings) {
    for (const auto& [batch, rows] : findings.movedKeys)
        if (batch > step.batches.span().first &&
            (step.batches.size() > 1 || !step.guard->later.contains(batch)))
            return fmt::format("it would take {} back from {}, a later batch that this run does not replace",
                               counted(rows, "key"), job.timeline->id(batch));
    if (findings.lostRows > 0)
        return fmt::format("the table would shrink by {}, and has no column to tell their batches by",
                           counted(findings.lostRows, "row"));
    if (findings.lostKeys > 0)
        return fmt::format(
            "it would delete {} that another batch may have written, as the model's time cannot be "
            "traced to its input's. Set daybook_replace_by to 'key' to merge as dbt does, or to "
            "'window' if replacing is right",
            counted(findings.lostKeys, "key"));
    return std::nullopt;
}

/// Cuts the batches wherever they change from held to not.
std::vector<BatchSet> apartFrom(const BatchSet& batches, const std::map<Batch, std::string>& held) {
    std::vector<BatchSet> parts;
    bool inHeld = false;
    for (const Batch batch : batches.batches()) {
        if (parts.empty() || held.contains(batch) != inHeld)
            parts.emplace_back();
        inHeld = held.contains(batch);
        parts.back().add(batch);
    }
    return parts;
}

} // namespace

Verdict inspect(const Job& job, const Step& step, const Statement& statement, const QueryResult& result,
                Findings& findings, const FollowUp& followUp) {
    switch (statement.reading) {
    case Reading::RowsWritten:
        if (result.rowsAffected)
            findings.rows = findings.rows.value_or(0) + *result.rowsAffected;
        break;
    case Reading::StagedRows: {
        TRY_ASSIGN(findings.stagedUndated, readByBatch(result, *job.timeline, findings.staged.emplace()));
        if (step.guard && step.guard->scope != Guard::Scope::WholeTable)
            return objectToStrays(job, step, findings, followUp);
        break;
    }
    case Reading::TableRows: TRY(readByBatch(result, *job.timeline, findings.table)); break;
    case Reading::TableRowsAndSuspects: TRY(readSuspects(job, step, result, findings, followUp)); break;
    case Reading::MovedKeys: {
        TRY_ASSIGN(findings.movedUndated, readByBatch(result, *job.timeline, findings.movedKeys));
        break;
    }
    case Reading::LostKeys: {
        TRY_ASSIGN(findings.lostKeys, onlyCount(result));
        break;
    }
    case Reading::LostRows: {
        TRY_ASSIGN(findings.lostRows, onlyCount(result));
        break;
    }
    case Reading::RepeatedKeys: {
        TRY_ASSIGN(const std::int64_t repeats, onlyCount(result));
        if (repeats != 0)
            return Objection{.parts = singles(step.batches)};
        break;
    }
    case Reading::Refusal: {
        TRY_ASSIGN(const std::int64_t rows, onlyCount(result));
        if (rows != 0 && step.narrow && step.batches.size() > 1)
            return Objection{.parts = halves(step.batches)};
        if (rows != 0 && statement.holds)
            return Objection{.outcome = Outcome::Held,
                             .message = fmt::format("held: it would delete {} {}", counted(rows, "row"),
                                                    statement.refusal)};
        if (rows != 0)
            return Objection{
                .message = fmt::format("the model gave {} {}", counted(rows, "row"), statement.refusal)};
        break;
    }
    case Reading::TestResult: return judgeTest(result, findings);
    default: break;
    }
    return std::nullopt;
}

Verdict judgeDeletions(const Job& job, const Step& step, const Findings& findings, const FollowUp& followUp) {
    if (!step.guard || step.guard->allowDelete || (!findings.staged && findings.lostRows <= 0))
        return std::nullopt;
    const bool divisible = step.narrow && step.batches.size() > 1;
    Objection objection{.outcome = Outcome::Held};
    if (const auto reason = keyHold(job, step, findings)) {
        if (divisible)
            return Objection{.parts = halves(step.batches)};
        objection.held[(step.batches.empty() ? job.batches : step.batches).span().first] = *reason;
    } else {
        TRY_ASSIGN(objection.held, batchesThatLoseRows(job, findings, followUp));
    }
    if (objection.held.empty())
        return std::nullopt;

    if (divisible && std::cmp_less(objection.held.size(), step.batches.size()))
        objection.parts = apartFrom(step.batches, objection.held);
    else if (divisible && step.guard->keyed && !findings.staged->empty())
        objection.parts = singles(step.batches);
    const auto& [first, reason] = *objection.held.begin();
    objection.message = fmt::format("{} is held: {}", job.timeline->id(first), reason);
    return objection;
}

std::vector<BatchSet> singles(const BatchSet& batches) {
    std::vector<BatchSet> parts;
    for (const Batch batch : batches.batches())
        parts.emplace_back(BatchRange{batch, batch});
    return parts;
}

std::vector<BatchSet> halves(const BatchSet& batches) {
    const std::vector<Batch> all = batches.batches();
    const Batch middle = all[all.size() / 2];
    return {batches.within({all.front(), middle - 1}), batches.within({middle, all.back()})};
}

} // namespace daybook
