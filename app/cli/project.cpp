#include "project.h"

#include "console.h"

#include <QtGlobal>
#include <fmt/format.h>

#include <set>

namespace daybook::cli {
namespace {

std::filesystem::path findProjectFolder(std::filesystem::path given) {
    std::error_code ignored;
    if (given.empty())
        given = qEnvironmentVariable("DBT_PROJECT_DIR").toStdU16String();
    std::filesystem::path here = std::filesystem::current_path(ignored);
    if (!given.empty())
        return std::filesystem::weakly_canonical(here / given, ignored);
    for (std::filesystem::path folder = here; folder.has_relative_path(); folder = folder.parent_path())
        if (std::filesystem::exists(folder / "dbt_project.yml", ignored))
            return folder;
    return here;
}

} // namespace

Result<std::optional<Instant>> fixedNow(const Options& options) {
    if (options.now.empty())
        return std::nullopt;
    const std::optional<WrittenTime> time = parseTime(options.now);
    if (!time)
        return fail(fmt::format("--now '{}' is not a date or a time", options.now),
                    "Write it like 2024-10-11, '2024-10-11 09:00' or 2024-10-11T09:00+09:00.");
    return TimeZone().instant(*time);
}

Result<Workspace> openProject(const Options& options) {
    TRY_ASSIGN(const auto now, fixedNow(options));
    LoadOptions load = options.load;
    load.projectDir = findProjectFolder(load.projectDir);
    return openWorkspace(std::move(load), now);
}

void reportProjectProblems(const Manifest& manifest, const Options& options) {
    std::set<std::string> ofNodes;
    for (const auto& node : manifest.nodes)
        if (node->error)
            ofNodes.insert(toText(*node->error));
    std::vector<Diagnostic> problems = manifest.problems;
    std::erase_if(problems, [&](const Diagnostic& problem) { return ofNodes.contains(toText(problem)); });
    reportWarnings(problems, options.quiet);
}

Result<Chosen> openAndSelect(const Options& options) {
    TRY_ASSIGN(Workspace workspace, openProject(options));
    reportProjectProblems(*workspace.manifest, options);
    TRY_ASSIGN(Selected selected, selectNodes(*workspace.manifest, options.request.selection));
    reportWarnings(selected.warnings, options.quiet);
    return Chosen{std::move(workspace), std::move(selected)};
}

} // namespace daybook::cli
