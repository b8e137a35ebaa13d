#include "ui/backfill/commands.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

std::string shellWord(std::string_view text) {
    const auto plain = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) != 0 ||
               std::string_view("_-.,:+/").find(c) != std::string_view::npos;
    };
    return !text.empty() && std::ranges::all_of(text, plain) ? std::string(text)
                                                             : "'" + replaceAll(text, "'", "'\\''") + "'";
}

std::string commonFlags(const BackfillPlan& plan) {
    const LoadOptions& options = plan.workspace.manifest->options;
    std::string flags = " --target " + shellWord(plan.workspace.dialect().target().name);
    if (!options.profilesDir.empty() && options.profilesDir != options.projectDir)
        flags += " --profiles-dir " + shellWord(options.profilesDir.string());
    if (!trim(options.vars).empty())
        flags += " --vars " + shellWord(maskSecrets(options.vars));
    if (plan.choice.threads)
        flags += fmt::format(" --threads {}", *plan.choice.threads);
    return flags;
}

/// A model's name, where that selects it alone. Finding that out reads every node, so a long plan does
/// without.
std::string shortSelector(const BackfillPlan& plan, NodeIndex index) {
    constexpr std::size_t mostJobs = 200;
    const Manifest& manifest = *plan.workspace.manifest;
    if (plan.prepared && (*plan.prepared)->plan.jobs.size() > mostJobs)
        return selectorFor(manifest, index);
    const std::string& name = manifest.node(index).name;
    const Result<Selected> byName = selectNodes(manifest, {.select = {name}, .resourceTypes = {"model"}});
    return byName && byName->nodes == std::vector{index} ? name : selectorFor(manifest, index);
}

std::string dbtBound(const Timeline& timeline, Instant time) {
    if (timeline.grain == Grain::Hour)
        return shellWord(timeText(TimeZone().wallTime(time)));
    return dateText(timeline.zone.wallTime(time));
}

} // namespace

std::string daybookCommands(const BackfillPlan& plan) {
    const Manifest& manifest = *plan.workspace.manifest;
    std::map<NodeIndex, std::string> inGraphOrder;
    for (const auto& [node, timeline] : plan.choice.timelines)
        if (const auto index = manifest.find(node))
            inGraphOrder[*index] =
                fmt::format("daybook-cli backfill -s {} --batches {}{}{}",
                            shellWord(shortSelector(plan, *index) + (plan.choice.downstream ? "+" : "")),
                            batchListText(plan.choice.batches.at(node), timeline),
                            plan.choice.newestFirst ? " --newest-first" : "", commonFlags(plan));
    return joinMapped(inGraphOrder, "\n", [](const auto& entry) { return entry.second; });
}

std::string dbtCommands(const BackfillPlan& plan) {
    if (!plan.prepared)
        return {};
    const Manifest& manifest = *plan.workspace.manifest;
    const std::string flags = commonFlags(plan);
    std::vector<std::string> lines;
    for (const Job& job : (*plan.prepared)->plan.jobs) {
        const auto index = manifest.find(job.node);
        if (!index || manifest.node(*index).kind != NodeKind::Model)
            continue;
        const std::string selector = shellWord(shortSelector(plan, *index));
        if (!job.timeline)
            lines.push_back(fmt::format("dbt run -s {}{}", selector, flags));
        else if (!manifest.node(*index).isMicrobatch())
            lines.push_back(fmt::format("# dbt has no flags that choose the partitions of {}", selector));
        else
            for (const BatchRange& range : job.batches.ranges())
                lines.push_back(fmt::format("dbt run -s {} --event-time-start {} --event-time-end {}{}",
                                            selector,
                                            dbtBound(*job.timeline, job.timeline->window(range).start),
                                            dbtBound(*job.timeline, job.timeline->window(range).end), flags));
    }
    return join(lines, "\n");
}

} // namespace daybook
