#include "compile/parse/project_warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace daybook {
namespace {

/// `nodes` are those whose fqn leads to this level, which is `depth` below the section.
void checkLevel(const Yaml& level, const std::vector<const Node*>& nodes, std::size_t depth,
                std::vector<Diagnostic>& warnings) {
    std::unordered_map<std::string_view, std::vector<const Node*>> byFolder;
    for (const Node* node : nodes) {
        if (depth < node->fqn.size() && level.find(node->fqn[depth]))
            byFolder[node->fqn[depth]].push_back(node);
    }
    for (const YamlEntry& entry : level.entries()) {
        const auto warn = [&](std::string message, std::string hint) {
            warnings.push_back({std::move(message),
                                "dbt_project.yml",
                                entry.keyPlace.span(),
                                std::move(hint),
                                {},
                                Severity::Warning});
        };
        if (entry.key == "+persist_docs")
            warn("Daybook does not write descriptions to the warehouse", "The next dbt run writes them.");
        if (entry.key.starts_with('+') || !entry.value.isMap())
            continue;
        const std::vector<const Node*>& inside = byFolder[entry.key];
        if (inside.empty())
            warn(fmt::format("the configs under '{}' apply to nothing", entry.key),
                 "Check the name of the package or folder. A config that is a map needs a +, as in +meta.");
        else
            checkLevel(entry.value, inside, depth + 1, warnings);
    }
}

} // namespace

std::vector<Diagnostic> projectWarnings(const Package& project, const Parsed& parsed) {
    std::vector<Diagnostic> warnings;
    for (const auto& [section, kind] : {std::pair("models", NodeKind::Model), {"seeds", NodeKind::Seed}}) {
        std::vector<const Node*> nodes;
        for (const auto& file : parsed.files) {
            if (file && !file->nodes.empty() && file->nodes.front()->kind == kind)
                nodes.push_back(file->nodes.front().get());
        }
        checkLevel(project.settings[section], nodes, 0, warnings);
    }
    return warnings;
}

} // namespace daybook
