#include "base/text.h"
#include "commands.h"
#include "console.h"
#include "json.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {

Result<Exit> parseCommand(const Options& options, std::stop_token) {
    TRY_ASSIGN(const Workspace workspace, openProject(options));
    const Manifest& manifest = *workspace.manifest;
    std::map<NodeKind, std::int64_t> counts;
    for (const auto& node : manifest.nodes)
        ++counts[node->kind];
    const std::int64_t errors = manifest.errorCount();

    reportWarnings(manifest.problems, options.quiet);
    if (options.json()) {
        Json nodes = Json::object();
        for (const auto& [kind, count] : counts)
            nodes[std::string(resourceTypeName(kind))] = count;
        printJson(
            {{"project", manifest.projectName}, {"nodes", nodes}, {"problems", toJson(manifest.problems)}});
    } else if (!options.quiet) {
        const std::string found = joinMapped(counts, ", ", [](const auto& entry) {
            return counted(entry.second, replaceAll(resourceTypeName(entry.first), "_", " "),
                           entry.first == NodeKind::Analysis ? "analyses" : "");
        });
        print(fmt::format("{} has {}{}.\n", manifest.projectName, counts.empty() ? "no models" : found,
                          errors > 0 ? ", with " + counted(errors, "error") : ""));
    }
    return errors > 0 ? Exit::NotStarted : Exit::Success;
}

} // namespace daybook::cli
