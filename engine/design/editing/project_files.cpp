#include "design/editing/project_files.h"

#include "base/files.h"
#include "base/text.h"

#include <QFile>
#include <fmt/format.h>

#include "design/file_kind.h"
#include <algorithm>
#include <set>

namespace daybook::design {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

bool isGenerated(const fs::path& folder, int depth) {
    static const std::set<fs::path> ofDbt{"target", "logs", "dbt_packages", "dbt_modules"};
    std::error_code ignored;
    return (depth == 0 && ofDbt.contains(folder.filename())) || folder.filename() == "node_modules" ||
           fs::exists(folder / "pyvenv.cfg", ignored);
}

std::string fileStamp(const fs::path& path) {
    std::error_code ignored;
    return fmt::format("{} {} {}\n", path.string(), fs::file_size(path, ignored),
                       fs::last_write_time(path, ignored).time_since_epoch().count());
}

} // namespace

ProjectFiles listProjectFiles(const fs::path& projectDir, const std::vector<std::string>& alsoWatched) {
    ProjectFiles found{.folders = {projectDir}};
    std::error_code error;
    std::error_code ignored;
    fs::recursive_directory_iterator entry(projectDir, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const bool hidden = entry->path().filename().string().starts_with('.');
        if (!entry->is_directory(ignored)) {
            if (!hidden && kindOfFile(entry->path().filename().string()) != FileKind::Other)
                found.files.push_back(entry->path().lexically_relative(projectDir).generic_string());
        } else if (hidden || isGenerated(entry->path(), entry.depth())) {
            entry.disable_recursion_pending();
        } else {
            found.folders.push_back(entry->path());
        }
    }
    std::ranges::sort(found.files);
    std::string stamps;
    for (const std::string& file : found.files)
        stamps += fileStamp(projectDir / file);
    for (const std::string& file : alsoWatched)
        if (!std::ranges::binary_search(found.files, file))
            stamps += fileStamp(projectDir / file);
    found.fingerprint = digest(stamps);
    return found;
}

Result<std::optional<StoredText>> readStored(const fs::path& path) {
    QFile file(path);
    if (!file.exists())
        return std::nullopt;
    TRY_ASSIGN(std::string text, readTextFile(path));
    const bool marked = file.open(QIODevice::ReadOnly) && file.read(3).toStdString() == byteOrderMark;
    return StoredText{std::move(text), marked};
}

Result<> writeStored(const fs::path& path, const StoredText& stored) {
    std::error_code reportedByWrite;
    fs::create_directories(path.parent_path(), reportedByWrite);
    return writeFile(path, stored.byteOrderMark ? std::string(byteOrderMark) + stored.text : stored.text);
}

Result<> writeChanges(const fs::path& projectDir, const std::vector<FileChange>& changes) {
    std::vector<std::pair<fs::path, StoredText>> writes;
    for (const FileChange& change : changes) {
        TRY_ASSIGN(const auto found, readStored(projectDir / change.file));
        const StoredText stored = found.value_or(StoredText{});
        if (stored.text != change.before)
            return fail(
                {.message = change.before.empty() ? "this file already exists" : "this file has just changed",
                 .file = change.file,
                 .hint = "Nothing was written."});
        if (change.after)
            writes.push_back({projectDir / change.file, {*change.after, stored.byteOrderMark}});
    }
    for (const auto& [path, stored] : writes)
        TRY(writeStored(path, stored));
    for (const FileChange& change : changes)
        if (QFile file(projectDir / change.file); !change.after && !file.moveToTrash() && !file.remove())
            return fail({"cannot remove the file: " + file.errorString().toStdString(), change.file});
    return {};
}

} // namespace daybook::design
