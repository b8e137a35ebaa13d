#include "workspace/demo.h"

#include "base/files.h"
#include "base/text.h"
#include "workspace/runs.h"

#include <QDirIterator>
#include <fmt/format.h>

namespace daybook {
namespace {

/// By path, relative to the project.
using DemoFiles = std::map<std::string, std::string>;

constexpr std::string_view openedPlaceholder = "@OPENED@";

/// What running the demo makes beside its files.
constexpr std::string_view demoProducts[] = {".daybook", "target", "warehouse.sqlite", "warehouse.sqlite-wal",
                                             "warehouse.sqlite-shm"};

DemoFiles demoResources(const QDir& folder) {
    DemoFiles files;
    for (QDirIterator entry(folder.path(), QDir::Files, QDirIterator::Subdirectories); entry.hasNext();)
        if (QFile file(entry.next()); file.open(QIODevice::ReadOnly))
            files[folder.relativeFilePath(file.fileName()).toStdString()] = file.readAll().toStdString();
    return files;
}

std::string withDemoDates(std::string_view text, Instant now) {
    const WallTime wall = TimeZone().wallTime(now);
    const std::chrono::year_month_day today(std::chrono::floor<std::chrono::days>(wall));
    const std::chrono::local_days opened((today.year() / today.month() - std::chrono::months(4)) / 1);
    return replaceAll(replaceAll(text, openedPlaceholder, dateText(opened)), "@NOW@", timeText(wall));
}

/// Whether the file is as the demo wrote it, on whatever date.
bool isUnedited(const std::filesystem::path& path, const std::string& original) {
    const std::string text = readTextFile(path).value_or("");
    const std::string date = text.substr(std::min(original.find(openedPlaceholder), text.size()), 10);
    return text == replaceAll(original, openedPlaceholder, date);
}

Result<> clearEarlierDemo(const std::filesystem::path& folder, const DemoFiles& files) {
    const QDir root(QDir(folder).absolutePath());
    const bool wasDemo = isUnedited(folder / "dbt_project.yml", files.at("dbt_project.yml"));
    for (QDirIterator entry(root.path(), QDir::Files | QDir::Hidden | QDir::System,
                            QDirIterator::Subdirectories);
         entry.hasNext();) {
        const std::string name = root.relativeFilePath(entry.next()).toStdString();
        const bool isOurs = files.contains(name)
                                ? isUnedited(folder / name, files.at(name))
                                : wasDemo && std::ranges::count(demoProducts, split(name, "/").front()) > 0;
        if (!isOurs)
            return fail({.message = fmt::format("the folder holds {}, which the demo did not write", name),
                         .file = folder.string(),
                         .hint = "Give a new or empty folder."});
    }
    for (const std::string_view product : demoProducts) {
        std::error_code error;
        if (wasDemo && std::filesystem::remove_all(folder / product, error) && error)
            return fail(
                {.message = "cannot be removed: " + error.message(), .file = (folder / product).string()});
    }
    return {};
}

/// Fails if any job does, but for the one that the demo's story has fail.
Result<> runInDemo(const Workspace& workspace, Command command, Selection selection) {
    TRY_ASSIGN(
        const PreparedRun run,
        prepareRun(workspace, {.command = command, .selection = std::move(selection), .preview = false}));
    TRY_ASSIGN(const RunSummary summary, executeRun(workspace, run, {}));
    for (const JobFinished& job : summary.jobs)
        if (job.outcome == Outcome::Failed && job.name != "daily_deliveries")
            return fail(job.error.value_or(Diagnostic{.message = job.message}));
    return {};
}

} // namespace

Result<> writeDemo(const std::filesystem::path& folder, Instant now) {
    if (folder.empty())
        return fail("the demo needs a folder to go in");
    const DemoFiles files = demoResources(QDir(":/demo/project"));
    const DemoFiles data = demoResources(QDir(":/demo/data"));
    TRY(clearEarlierDemo(folder, files));
    for (const auto& [name, text] : files) {
        QDir((folder / name).parent_path()).mkpath(".");
        TRY(writeFile(folder / name, withDemoDates(text, now)));
    }

    const std::filesystem::path project = QDir(folder).filesystemAbsolutePath();
    TRY_ASSIGN(const Workspace workspace,
               openWorkspace({.projectDir = project, .profilesDir = project, .target = "dev"}, now));
    TRY_ASSIGN(const auto connection, workspace.connect(Access::Write, {}));
    TRY(query(*connection, withDemoDates(data.at("arrive.sql"), now)));
    TRY(runInDemo(workspace, Command::Build, {.exclude = {"partitions"}}));
    TRY(query(*connection, data.at("arrive_late.sql")));
    return runInDemo(workspace, Command::Run, {.exclude = {"staging"}});
}

} // namespace daybook
