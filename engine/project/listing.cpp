#include "project/listing.h"

#include "base/text.h"
#include "project/wildcard.h"

#include <algorithm>
#include <unordered_set>

namespace daybook {
namespace {

namespace fs = std::filesystem;

/// The lines of a .dbtignore, which are those of a .gitignore.
class IgnoreRules {
public:
    explicit IgnoreRules(std::string_view text) {
        for (std::string_view line : split(text, "\n")) {
            line = trim(line);
            if (line.empty() || line.starts_with('#'))
                continue;
            const bool keeps = line.starts_with('!');
            line.remove_prefix(keeps ? 1 : 0);
            const bool foldersOnly = line.ends_with('/');
            line.remove_suffix(foldersOnly ? 1 : 0);
            const bool anchored = line.find('/') != std::string_view::npos;
            const std::string pattern =
                (anchored ? "" : "**/") + std::string(line.substr(line.starts_with('/') ? 1 : 0));
            m_rules.emplace_back(Wildcard(pattern + "/**"), keeps);
            if (!foldersOnly)
                m_rules.emplace_back(Wildcard(pattern), keeps);
        }
    }

    bool ignores(std::string_view path) const {
        bool ignored = false;
        for (const auto& [pattern, keeps] : m_rules)
            ignored = pattern.matches(path) ? !keeps : ignored;
        return ignored;
    }

private:
    std::vector<std::pair<Wildcard, bool>> m_rules;
};

/// Follows links, but never into a folder that holds one on the way here.
void walkFolder(const fs::path& dir, const std::string& prefix, std::vector<fs::path>& way,
                std::vector<std::string>& paths) {
    std::error_code error;
    for (fs::directory_iterator entry(dir, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        std::error_code ignored;
        if (name.find_first_of(".#~") == 0)
            continue;
        if (!entry->is_directory(ignored)) {
            if (entry->is_regular_file(ignored))
                paths.push_back(prefix + name);
            continue;
        }
        const fs::path real =
            entry->is_symlink(ignored) ? fs::canonical(entry->path(), ignored) : way.back() / name;
        const auto isInside = [&](const fs::path& passed) {
            return std::ranges::mismatch(real, passed).in1 == real.end();
        };
        if (std::ranges::any_of(way, isInside))
            continue;
        way.push_back(real);
        walkFolder(entry->path(), prefix + name + "/", way, paths);
        way.pop_back();
    }
}

std::vector<std::string> pathsUnder(const ProjectFolder& folder, const std::string& prefix) {
    std::vector<std::string> paths;
    std::error_code ignored;
    std::vector<fs::path> way = {fs::canonical(folder.dir / prefix, ignored)};
    walkFolder(folder.dir / prefix, prefix, way, paths);
    for (const auto& [path, text] : folder.buffers) {
        if (path.starts_with(prefix))
            paths.push_back(path);
    }
    std::ranges::sort(paths);
    return paths;
}

/// `usual` is the role of the folder's own kind of file. As in dbt, an extension may be in capitals.
std::optional<FileRole> roleOf(std::string_view inner, FileRole usual) {
    const std::string extension = toLower(inner.substr(std::min(inner.rfind('.'), inner.size())));
    if (usual == FileRole::Docs)
        return extension == ".md" ? std::optional(usual) : std::nullopt;
    if (extension == ".yml" || extension == ".yaml")
        return FileRole::Properties;
    if (usual == FileRole::Seed)
        return extension == ".csv" ? std::optional(usual) : std::nullopt;
    if (usual == FileRole::Model && extension == ".py")
        return FileRole::PythonModel;
    if (extension != ".sql" || (usual == FileRole::Test && inner.starts_with("fixtures/")))
        return std::nullopt;
    return usual == FileRole::Test && inner.starts_with("generic/") ? FileRole::Macros : usual;
}

void listPackage(const ProjectFolder& folder, const Package& package, std::size_t index,
                 std::vector<FileLocation>& locations) {
    const IgnoreRules rules(package.ignored);
    const PackagePaths& paths = package.paths;
    const std::pair<const std::vector<std::string>&, FileRole> searches[] = {
        {paths.macros, FileRole::Macros},      {paths.seeds, FileRole::Seed},
        {paths.snapshots, FileRole::Snapshot}, {paths.models, FileRole::Model},
        {paths.analyses, FileRole::Analysis},  {paths.tests, FileRole::Test},
        {paths.docs, FileRole::Docs}};
    std::map<std::string, std::vector<std::string>> walked;
    std::unordered_set<std::string_view> taken;
    for (const auto& [searched, usual] : searches) {
        for (const std::string& name : searched) {
            const std::string prefix = package.folder + (name == "." ? "" : name + "/");
            if (!walked.contains(prefix))
                walked[prefix] = pathsUnder(folder, prefix);
            for (const std::string_view path : walked[prefix]) {
                const auto role = roleOf(path.substr(prefix.size()), usual);
                if (role && path != package.file && !rules.ignores(path.substr(package.folder.size())) &&
                    taken.insert(path).second)
                    locations.push_back({*role, index, std::string(path), prefix.size()});
            }
        }
    }
}

} // namespace

std::vector<FileLocation> listSourceFiles(const ProjectFolder& folder, std::span<const Package> packages) {
    std::vector<FileLocation> locations;
    for (std::size_t i = 0; i < packages.size(); ++i)
        listPackage(folder, packages[i], i, locations);
    return locations;
}

} // namespace daybook
