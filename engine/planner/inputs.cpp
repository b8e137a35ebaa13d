#include "planner/inputs.h"

#include "compile/outline.h"

#include <algorithm>

namespace daybook {

Result<std::string> fromClause(const Manifest& manifest, NodeIndex node, Instant now) {
    if (!manifest.node(node).isEphemeral())
        return manifest.dialect->render(manifest.node(node).relation);
    TRY_ASSIGN(const Compiled compiled, compileNode(manifest, node, {.now = now}));
    return "(\n" + compiled.sql + "\n) daybook_input";
}

Result<std::vector<CountedInput>> countedInputs(const Manifest& manifest, NodeIndex model, Catalog& catalog,
                                                Connection& connection, Instant now, std::stop_token stop) {
    const Config& config = manifest.node(model).config;
    std::vector<NodeIndex> candidates;
    for (const NodeInput& input : inputsOf(manifest, model))
        if (input.filtered || !manifest.node(model).isMicrobatch())
            candidates.push_back(input.node);
    std::ranges::sort(candidates, {},
                      [&](NodeIndex index) -> const std::string& { return manifest.node(index).id; });

    std::vector<CountedInput> inputs;
    for (const NodeIndex index : candidates) {
        const Node& node = manifest.node(index);
        const bool ephemeral = node.isEphemeral();
        TRY_ASSIGN(const auto columns,
                   ephemeral ? std::vector<Column>() : catalog.columns(connection, node.relation, stop));
        const std::string& time =
            node.config.eventTime.empty() ? config.batching->eventTime : node.config.eventTime;
        if (node.config.eventTime.empty() && !findColumn(columns, time))
            continue;
        TRY_ASSIGN(std::string from, fromClause(manifest, index, now));
        inputs.push_back(
            {.node = index,
             .counted = {.from = std::move(from),
                         .time = findTime(columns, time),
                         .loadedAt = node.config.loadedAtField,
                         .checksum = config.batching->checksum ? columns : std::vector<Column>()},
             .exists = ephemeral || !columns.empty()});
    }
    return inputs;
}

Result<std::vector<Counts>> countInputs(const Dialect& dialect, Connection& connection,
                                        const std::vector<CountedInput>& inputs, const Timeline& timeline,
                                        const BatchSet& batches, std::stop_token stop) {
    constexpr std::size_t maxQueries = 4;
    const std::vector ranges =
        batches.ranges().size() <= maxQueries ? batches.ranges() : std::vector{batches.span()};
    std::vector<Counts> counts(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i)
        for (const BatchRange& range : inputs[i].exists ? ranges : std::vector<BatchRange>()) {
            TRY_ASSIGN(Counts some,
                       countBatches(dialect, connection, inputs[i].counted, timeline, range, stop));
            counts[i].batches.merge(some.batches);
            counts[i].recipe = some.recipe;
        }
    return counts;
}

} // namespace daybook
