#include "compile/outline.h"

#include "base/containers.h"
#include "compile/macro_table.h"
#include "compile/node_names.h"
#include "compile/setup.h"

#include <algorithm>

namespace daybook {

std::optional<NodeIndex> resolve(const Manifest& manifest, const Reference& reference,
                                 std::string_view package) {
    const auto place = manifest.names->byReference(reference, package);
    return place ? manifest.names->indexes[*place] : std::nullopt;
}

std::vector<NodeInput> inputsOf(const Manifest& manifest, NodeIndex index) {
    const Node& node = manifest.node(index);
    std::vector<NodeInput> inputs;
    for (const NodeIndex parent : manifest.parents[index])
        inputs.push_back({parent});
    for (const Reference& reference : node.references) {
        const auto parent = resolve(manifest, reference, node.package);
        const auto input = parent ? std::ranges::find(inputs, *parent, &NodeInput::node) : inputs.end();
        if (input == inputs.end())
            continue;
        const bool filtered =
            node.isMicrobatch() && reference.printed && !manifest.node(*parent).config.eventTime.empty();
        input->filtered = input->filtered || filtered;
        input->whole = input->whole || !filtered || reference.rendered;
    }
    return inputs;
}

std::vector<MacroOutline> macrosOf(const Manifest& manifest) {
    std::vector<MacroOutline> outlines;
    for (const auto& [package, contents] : manifest.macros->packages()) {
        const bool hasFile = package != builtInPackage;
        for (const auto& [name, macro] : contents.macros)
            outlines.push_back({package, name, macro.definition->parameters, hasFile ? macro.file->path : "",
                                hasFile ? macro.definition->span : Span()});
    }
    std::ranges::sort(outlines, {},
                      [](const MacroOutline& macro) { return std::tie(macro.package, macro.name); });
    return outlines;
}

std::vector<VarOutline> varsOf(const Manifest& manifest) {
    std::vector<VarOutline> outlines;
    for (const YamlEntry& entry : manifest.setup->invocation.vars.entries())
        outlines.push_back({.name = entry.key, .value = entry.value});
    for (const Package& package : manifest.packages) {
        std::vector<VarOutline> unscoped;
        for (const YamlEntry& entry : package.settings["vars"].entries()) {
            if (!manifest.setup->package(entry.key) || !entry.value.isMap()) {
                unscoped.push_back({entry.key, package.folder.empty() ? "" : package.name, entry.value,
                                    package.file, entry.keyPlace.span()});
                continue;
            }
            for (const YamlEntry& inner : entry.value.entries())
                outlines.push_back({inner.key, entry.key, inner.value, package.file, inner.keyPlace.span()});
        }
        append(outlines, unscoped);
    }
    return outlines;
}

} // namespace daybook
