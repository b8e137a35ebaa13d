#include "workspace/status.h"

#include "base/text.h"
#include "commands.h"
#include "console.h"
#include "json.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {
namespace {

struct Glyph {
    State state;
    char symbol;
    Colour colour;
};

constexpr Glyph stateGlyphs[] = {{State::Filled, '#', Colour::Blue},  {State::Missing, 'M', Colour::Yellow},
                                 {State::Stale, 'S', Colour::Yellow}, {State::Outdated, 'O', Colour::Yellow},
                                 {State::Empty, '.', Colour::Faint},  {State::Unknown, '?', Colour::Faint}};

bool isNotable(const Cell& cell) {
    return cell.troubled() || (cell.state() != State::Filled && cell.state() != State::Empty);
}

std::string cellGlyph(const Cell& cell) {
    const Glyph& glyph = *std::ranges::find(stateGlyphs, cell.state(), &Glyph::state);
    return cell.troubled() ? coloured("!", Colour::Red) : coloured({&glyph.symbol, 1}, glyph.colour);
}

/// A line for each day of hours, month of days or year of months. Of the older lines, only those that need
/// attention are shown.
std::string calendarGrid(const Calendar& calendar) {
    constexpr Batch recentLines = 12;
    const Timeline& timeline = calendar.timeline;
    if (timeline.grain == Grain::Year)
        return fmt::format("  {}  {}\n", timeline.id(calendar.range.first),
                           joinMapped(calendar.cells, " ", cellGlyph));
    const Timeline coarser = timeline.coarser();
    const BatchRange lines = coarser.covering(timeline.window(calendar.range));
    std::string grid;
    bool skipping = false;
    for (Batch line = lines.first; line <= lines.last; ++line) {
        const BatchRange batches = timeline.covering(coarser.window(line));
        std::string glyphs;
        bool shown = line > lines.last - recentLines;
        for (Batch batch = batches.first; batch <= std::min(batches.last, calendar.range.last); ++batch) {
            const bool inRange = calendar.range.contains(batch);
            glyphs += " " + (inRange ? cellGlyph(calendar.cell(batch)) : " ");
            shown |= inRange && isNotable(calendar.cell(batch));
        }
        if (shown)
            grid += fmt::format("  {} {}\n", coarser.id(line), glyphs);
        else if (!skipping)
            grid += "  ...\n";
        skipping = !shown;
    }
    return grid;
}

std::string findingLine(const Calendar& calendar, std::string_view label, const BatchSet& batches) {
    if (batches.empty())
        return {};
    const Batch first = batches.span().first;
    return fmt::format("  {}: {}\n    {}{}\n", label, batchListText(batches, calendar.timeline),
                       batches.size() > 1 ? calendar.timeline.id(first) + ": " : "", calendar.explain(first));
}

std::string calendarText(const Calendar& calendar) {
    std::vector<std::string> counts;
    std::string findings;
    for (const Glyph& glyph : stateGlyphs) {
        const BatchSet batches = calendar.inState(glyph.state);
        if (!batches.empty())
            counts.push_back(fmt::format("{} {}", batches.size(), stateName(glyph.state)));
        if (glyph.state != State::Filled && glyph.state != State::Empty)
            findings += findingLine(calendar, stateName(glyph.state), batches);
    }
    std::map<Outcome, BatchSet> troubled;
    for (const Batch batch : calendar.where(std::mem_fn(&Cell::troubled)).batches())
        troubled[*calendar.cell(batch).lastAttempt].add(batch);
    for (const auto& [outcome, batches] : troubled)
        findings += fmt::format("  last attempt {}: {}\n", outcomeName(outcome),
                                batchListText(batches, calendar.timeline));
    if (calendar.undated > 0)
        findings += fmt::format("  with a NULL or unreadable time: {}\n", counted(calendar.undated, "row"));
    if (calendar.needsScan)
        findings += "  Counting the rest takes a scan, which costs money. Pass --scan to agree.\n";
    const TimeZone& zone = calendar.timeline.zone;
    return fmt::format("{} by {}{}: {}\n{}{}\n", coloured(calendar.name, Colour::Bold),
                       grainName(calendar.timeline.grain), zone.isUtc() ? "" : " in " + zone.name(),
                       counts.empty() ? "no batches" : join(counts, ", "),
                       calendar.range.empty() ? "" : calendarGrid(calendar), findings);
}

std::string legendText() {
    const auto entry = [](const Glyph& glyph) {
        return fmt::format("{} {}", coloured({&glyph.symbol, 1}, glyph.colour), stateName(glyph.state));
    };
    return fmt::format("{}  {} last attempt did not succeed\n", joinMapped(stateGlyphs, "  ", entry),
                       coloured("!", Colour::Red));
}

Json calendarJson(const Calendar& calendar) {
    Json batches = Json::array();
    for (Batch batch = calendar.range.first; batch <= calendar.range.last; ++batch) {
        const Cell& cell = calendar.cell(batch);
        Json& entry = batches.emplace_back(Json::object());
        entry["id"] = calendar.timeline.id(batch);
        entry["state"] = stateName(cell.state());
        entry["rows"] = toJson(cell.rows);
        entry["input_rows"] = toJson(cell.inputRows);
        entry["last_attempt"] = cell.lastAttempt ? Json(outcomeName(*cell.lastAttempt)) : Json();
        if (calendar.open == batch)
            entry["open"] = true;
        if (isNotable(cell))
            entry["explanation"] = calendar.explain(batch);
    }
    return {{"name", calendar.name},
            {"node", calendar.node},
            {"batch_size", grainName(calendar.timeline.grain)},
            {"time_zone", calendar.timeline.zone.name()},
            {"table_exists", calendar.tableExists},
            {"undated_rows", calendar.undated},
            {"needs_scan", calendar.needsScan},
            {"error", toJson(calendar.error)},
            {"batches", std::move(batches)}};
}

/// A monitor must not take "not counted" for "nothing missing".
bool mayBeMissing(const Calendar& calendar) {
    BatchSet missing = calendar.inState(State::Missing);
    if (calendar.open)
        missing.remove(*calendar.open);
    return !missing.empty() || calendar.needsScan;
}

} // namespace

Result<Exit> statusCommand(const Options& options, std::stop_token stop) {
    TRY_ASSIGN(const Chosen chosen, openAndSelect(options));
    TRY_ASSIGN(
        const Status status,
        countStatus(chosen.workspace, {.models = chosen.selected.nodes, .scan = options.request.scan}, stop));
    reportWarnings(status.warnings, options.quiet);

    bool failed = false;
    for (const NodeIndex index : chosen.selected.nodes) {
        const Node& node = chosen.workspace.manifest->node(index);
        if (node.kind == NodeKind::Model && node.error && !node.config.batching) {
            report(*node.error);
            failed = true;
        }
    }
    for (const Calendar& calendar : status.calendars) {
        if (calendar.error)
            report(*calendar.error);
        failed |= calendar.error || (options.failOnMissing && mayBeMissing(calendar));
    }

    if (options.json()) {
        Json document{{"models", Json::array()}};
        std::ranges::transform(status.calendars, std::back_inserter(document["models"]), calendarJson);
        printJson(std::move(document));
    } else if (status.calendars.empty()) {
        print(
            "No selected model has batches. A calendar needs a microbatch model, or an insert_overwrite one partitioned by time.\n");
    } else {
        print(joinMapped(status.calendars, "", calendarText) + (options.quiet ? "" : legendText()));
    }
    return failed ? Exit::Failure : Exit::Success;
}

} // namespace daybook::cli
