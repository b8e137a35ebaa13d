#include "workspace/status_calendar.h"

#include "base/containers.h"
#include "workspace/status_sightings.h"

namespace daybook {
namespace {

/// What the batched models upstream say of one batch.
struct FromUpstream {
    std::optional<State> gap;
    std::uint16_t gapParent = 0;
    std::optional<Instant> built;
    std::uint16_t builtParent = 0;
};

std::optional<Batch> earliestBatch(const Tallies& tallies) {
    return tallies.empty() ? std::nullopt : std::optional(tallies.begin()->first);
}

BatchRange calendarRange(const Batching& batching, const Dossier& dossier, Instant now) {
    const Batch last = batching.timeline.recent(now, 0).last;
    Batch first = last;
    if (batching.begin) {
        first = batching.timeline.batchAt(*batching.begin);
    } else {
        if (const auto& counts = dossier.counts)
            first = std::min({first, earliestBatch(counts->table).value_or(last),
                              counts->inputs ? earliestBatch(*counts->inputs).value_or(last) : last});
        if (!dossier.records.empty())
            first = std::min(first, dossier.records.begin()->first);
    }
    return {std::max(first, last - maxBatches + 1), last};
}

std::vector<FromUpstream> fromUpstream(const Calendar& calendar, const Dossier& dossier) {
    std::vector<FromUpstream> all(static_cast<std::size_t>(calendar.range.size()));
    for (std::size_t p = 0; p < dossier.parents.size(); ++p) {
        const Calendar& parent = dossier.parents[p]->calendar;
        const auto eachOverlapping = [&](Batch theirs, auto visit) {
            const BatchRange ours =
                calendar.timeline.covering(parent.timeline.window(theirs)).within(calendar.range);
            for (Batch batch = ours.first; batch <= ours.last; ++batch)
                visit(all[calendar.placeOf(batch)]);
        };
        for (const Batch theirs : parent.gaps().batches())
            eachOverlapping(theirs, [&](FromUpstream& upstream) {
                if (upstream.gap == State::Missing)
                    return;
                upstream.gap = parent.cell(theirs).state();
                upstream.gapParent = static_cast<std::uint16_t>(p);
            });
        for (const auto& [theirs, record] : dossier.parents[p]->records)
            if (const auto& build = record.build; build && build->rows > 0)
                eachOverlapping(theirs, [&](FromUpstream& upstream) {
                    if (upstream.built >= build->at)
                        return;
                    upstream.built = build->at;
                    upstream.builtParent = static_cast<std::uint16_t>(p);
                });
    }
    return all;
}

/// The last batch that the inputs have let go of, wholly or in part. A table that reaches further back than
/// they do shows that they expire.
std::optional<Batch> expiryHorizon(const std::optional<StoredCounts>& counts) {
    if (!counts || !counts->inputs || counts->table.empty())
        return std::nullopt;
    const Batch inputs = earliestBatch(*counts->inputs).value_or(std::numeric_limits<Batch>::max());
    return counts->table.begin()->first < inputs ? std::optional(inputs) : std::nullopt;
}

BatchFacts ownFacts(const Dossier& dossier, Batch batch, const BatchRecord* record) {
    BatchFacts facts{.sqlDigest = dossier.sqlDigest, .keysMoved = record ? record->keysMoved : 0};
    const Build* build = record && record->build ? &*record->build : nullptr;
    if (const auto& counts = dossier.counts; counts && batch <= counts->through) {
        facts.rows = valueAt(counts->table, batch).rows;
        facts.inputs = inputsAt(*counts, batch);
        facts.hasDatedInputs = counts->hasDatedInputs;
        facts.rowForRow = counts->rowForRow;
        facts.superseded = valueAt(counts->superseded, batch);
        if (const Sighting* seen = entryAt(counts->sightings, batch))
            facts.baseline = {seen->inputs, seen->sqlDigest, seen->at, build && build->at == seen->at};
    }
    if (build && (!dossier.counts || build->at > dossier.counts->at)) {
        facts.rows = build->rows;
        facts.inputs = build->inputs;
        facts.baseline = {build->inputs, build->sqlDigest, build->at, true};
    }
    return facts;
}

Cell makeCell(const BatchFacts& facts, const BatchRecord* record, const FromUpstream& upstream) {
    const Reason reason = judge(facts);
    return {.reason = reason,
            .otherSql =
                reason == Reason::OtherSql || (stateOf(reason) == State::Stale && builtFromOtherSql(facts)),
            .parent = reason == Reason::ParentRebuilt ? upstream.builtParent : upstream.gapParent,
            .lastAttempt = record && record->last ? std::optional(record->last->outcome) : std::nullopt,
            .rows = facts.rows,
            .inputRows = facts.inputs ? std::optional(facts.inputs->rows) : std::nullopt,
            .inputRowsBefore = facts.baseline && facts.baseline->inputs ? facts.baseline->inputs->rows : 0};
}

void addCounts(Calendar& calendar, const StoredCounts& counts) {
    calendar.countedAt = counts.at;
    calendar.tableExists = counts.tableExists;
    calendar.needsScan = counts.needsScan;
    calendar.undated = counts.undated;
    calendar.absentInput = counts.absentInput;
    for (const auto& [batch, tally] : counts.table)
        calendar.outside += calendar.range.contains(batch) ? 0 : tally.rows;
    for (const StoredCounts::Input& input : counts.eachInput) {
        InputCounts shown{input.name, std::vector<std::int64_t>(calendar.cells.size()), input.undated};
        for (const auto& [batch, rows] : input.rows)
            if (calendar.range.contains(batch))
                shown.rows[calendar.placeOf(batch)] = rows;
        calendar.inputs.push_back(std::move(shown));
    }
}

} // namespace

Calendar makeCalendar(const Workspace& workspace, const Dossier& dossier) {
    const Node& node = workspace.manifest->node(dossier.model);
    const Batching& batching = *node.config.batching;
    const Instant now = workspace.now();
    Calendar calendar{.node = node.id,
                      .name = node.name,
                      .timeline = batching.timeline,
                      .range = calendarRange(batching, dossier, now)};
    if (batching.timeline.batchAt(now) == calendar.range.last)
        calendar.open = calendar.range.last;
    if (node.isMicrobatch())
        calendar.lookback = batching.timeline.recent(now, batching.lookback).within(calendar.range);
    for (const Dossier* parent : dossier.parents)
        calendar.parents.push_back(parent->calendar.name);

    const std::optional<Batch> horizon = expiryHorizon(dossier.counts);
    calendar.cells.reserve(static_cast<std::size_t>(calendar.range.size()));
    Batch batch = calendar.range.first;
    for (const FromUpstream& upstream : fromUpstream(calendar, dossier)) {
        const BatchRecord* record = entryAt(dossier.records, batch);
        BatchFacts facts = ownFacts(dossier, batch, record);
        facts.expiring = horizon && batch <= *horizon;
        facts.parentGap = upstream.gap;
        facts.parentBuilt = upstream.built;
        calendar.cells.push_back(makeCell(facts, record, upstream));
        ++batch;
    }
    if (dossier.counts)
        addCounts(calendar, *dossier.counts);
    return calendar;
}

} // namespace daybook
