#include "base/text.h"
#include "commands.h"
#include "console.h"
#include "json.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {
namespace {

/// As `dbt ls` prints it.
std::string listedSelector(const Node& node) {
    if (node.kind == NodeKind::Source || node.kind == NodeKind::Exposure || node.kind == NodeKind::UnitTest)
        return fmt::format("{}:{}.{}", resourceTypeName(node.kind), node.package, node.name);
    return join(node.fqn, ".");
}

Json listedJson(const Manifest& manifest, NodeIndex index) {
    const Node& node = manifest.node(index);
    Json parents = Json::array();
    for (const NodeIndex parent : manifest.parents[index])
        parents.push_back(manifest.node(parent).id);
    return {{"name", node.name},
            {"resource_type", resourceTypeName(node.kind)},
            {"package_name", node.package},
            {"original_file_path", node.file},
            {"unique_id", node.id},
            {"alias", node.relation.identifier},
            {"config", {{"materialized", node.config.materialized}}},
            {"tags", node.config.tags},
            {"depends_on", {{"nodes", parents}}}};
}

} // namespace

Result<Exit> listCommand(const Options& options, std::stop_token) {
    TRY_ASSIGN(Chosen chosen, openAndSelect(options));
    const Manifest& manifest = *chosen.workspace.manifest;
    std::vector<NodeIndex>& nodes = chosen.selected.nodes;
    std::erase_if(nodes, [&](NodeIndex index) {
        const NodeKind kind = manifest.node(index).kind;
        return kind == NodeKind::Operation ||
               (kind == NodeKind::Analysis && options.request.selection.resourceTypes.empty());
    });
    std::ranges::sort(nodes, {},
                      [&](NodeIndex index) -> const std::string& { return manifest.node(index).id; });

    std::string lines;
    Exit exit = Exit::Success;
    for (const NodeIndex index : nodes) {
        const Node& node = manifest.node(index);
        if (options.json())
            printJson(listedJson(manifest, index));
        else
            lines += (options.output == "name"   ? node.name
                      : options.output == "path" ? node.file
                                                 : listedSelector(node)) +
                     "\n";
        if (node.error) {
            report(*node.error);
            exit = Exit::Failure;
        }
    }
    print(std::move(lines));
    return exit;
}

} // namespace daybook::cli
