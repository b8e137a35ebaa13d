#include "workspace/debug.h"

#include "base/text.h"
#include "commands.h"
#include "console.h"
#include "json.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {
namespace {

std::vector<DebugCheck> projectChecks(const Manifest& manifest) {
    DebugCheck project{
        .subject = "Project",
        .finding = fmt::format("{}, in {}", manifest.projectName, manifest.options.projectDir.string())};
    if (const auto errors = manifest.errorCount(); errors > 0) {
        project.verdict = DebugCheck::Verdict::Failed;
        project.finding += ", has " + counted(errors, "error");
        project.remedy = "See them with 'daybook-cli parse'.";
    }
    const Profile& profile = manifest.profile;
    return {project,
            {.subject = "Profile",
             .finding = fmt::format("{}, target {}, in {}", profile.name, profile.targetName,
                                    profile.path.string())}};
}

Json debugJson(const DebugReport& report) {
    constexpr const char* verdicts[] = {"passed", "warned", "failed"};
    Json settings = Json::object();
    for (const auto& [key, value] : report.settings)
        settings[key] = value;
    Json checks = Json::array();
    for (const DebugCheck& check : report.checks)
        checks.push_back({{"subject", check.subject},
                          {"verdict", verdicts[static_cast<int>(check.verdict)]},
                          {"finding", check.finding},
                          {"remedy", check.remedy}});
    return {
        {"passed", report.passed()}, {"settings", settings}, {"drivers", report.drivers}, {"checks", checks}};
}

} // namespace

Result<Exit> debugCommand(const Options& options, std::stop_token stop) {
    TRY_ASSIGN(const Workspace workspace, openProject(options));
    DebugReport report = debugTarget(workspace.dialect().target(), stop);
    if (!options.connectionOnly) {
        const std::vector<DebugCheck> checks = projectChecks(*workspace.manifest);
        report.checks.insert(report.checks.begin(), checks.begin(), checks.end());
    }
    if (options.json())
        printJson(debugJson(report));
    else
        print(toText(report));
    return report.passed() ? Exit::Success : Exit::Failure;
}

} // namespace daybook::cli
