#include "design/node_requests.h"

#include "design/aids/advice.h"
#include "design/preview.h"

#include <fmt/format.h>

namespace daybook::design {

RunRequest requestFor(const Manifest& manifest, NodeIndex node, Command command, Reach reach) {
    const NodeKind kind = manifest.node(node).kind;
    if (command == Command::Run && reach == Reach::Alone)
        command = kind == NodeKind::Seed ? Command::Seed : kind == NodeKind::Test ? Command::Test : command;
    const std::string selector =
        fmt::format("{}{}{}", reach == Reach::Upstream ? "+" : "", selectorFor(manifest, node),
                    reach == Reach::Downstream ? "+" : "");
    return {.command = command, .selection = {{selector}}, .preview = false, .origin = "window"};
}

std::vector<Diagnostic> checkProject(const Workspace& workspace, std::stop_token stop) {
    std::vector<Diagnostic> found;
    for (NodeIndex index = 0; index < workspace.manifest->nodes.size() && !stop.stop_requested(); ++index) {
        const Node& node = workspace.manifest->node(index);
        if (!hasSql(node) || node.error || !node.unsupported.empty())
            continue;
        const auto compiled = previewSql(workspace, index, {}, stop);
        if (!compiled)
            found.push_back(compiled.error());
        for (Advice& advice : adviseOn(workspace, index, compiled ? &*compiled : nullptr))
            found.push_back(std::move(advice.finding));
    }
    return found;
}

} // namespace daybook::design
