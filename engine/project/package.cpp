#include "project/package.h"

#include "base/text.h"

#include <QDir>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

bool waitsInProjectFile(std::string_view key) {
    return key == "vars" || key == "on-run-start" || key == "on-run-end" || key == "query-comment" ||
           isHookKey(key);
}

std::string folderName(const std::filesystem::path& path) {
    const std::string name = (path / "").lexically_normal().generic_string();
    return name == "./" || name == "." ? "" : name;
}

PackagePaths pathsIn(const Yaml& settings) {
    const auto listed = [&](std::string_view key, std::vector<std::string> usual) {
        std::vector<std::string> folders = settings[key].isNull() ? std::move(usual) : textsOf(settings[key]);
        for (std::string& folder : folders) {
            folder = folderName(folder);
            folder = folder.empty() ? "." : folder.substr(0, folder.size() - 1);
        }
        return folders;
    };
    PackagePaths paths{.models = listed("model-paths", listed("source-paths", {"models"})),
                       .macros = listed("macro-paths", {"macros"}),
                       .seeds = listed("seed-paths", listed("data-paths", {"seeds"})),
                       .tests = listed("test-paths", {"tests"}),
                       .snapshots = listed("snapshot-paths", {"snapshots"}),
                       .analyses = listed("analysis-paths", {"analyses"})};
    for (const auto* some :
         {&paths.models, &paths.macros, &paths.seeds, &paths.tests, &paths.snapshots, &paths.analyses})
        paths.docs.insert(paths.docs.end(), some->begin(), some->end());
    paths.docs = listed("docs-paths", paths.docs);
    return paths;
}

class PackageFinder {
public:
    PackageFinder(SetupReader& reader, const Invocation& invocation)
        : m_reader(reader), m_invocation(invocation) {}

    Result<std::vector<Package>> find(const Yaml& projectFile) {
        TRY(add("", projectFile));
        const Yaml& installPath = m_packages.front().settings["packages-install-path"];
        const std::string installed = folderName(installPath.isScalar() ? installPath.text : "dbt_packages");
        const QDir dir(m_reader.folder().dir / installed);
        for (const QString& name : dir.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
            if (const std::string folder = installed + name.toStdString() + "/"; holdsProject(folder))
                TRY(addFolder(folder));
        }
        // NOLINTNEXTLINE(modernize-loop-convert): following a list may add packages.
        for (std::size_t i = 0; i < m_packages.size(); ++i)
            TRY(followList(m_packages[i].folder));
        TRY(checkInstalled());
        return std::move(m_packages);
    }

private:
    struct Wanted {
        Yaml address;
        std::string file;
    };

    bool holdsProject(const std::string& folder) const {
        return m_reader.folder().has(folder + "dbt_project.yml");
    }

    bool hasPackage(std::string_view name) const {
        return std::ranges::find(m_packages, name, &Package::name) != m_packages.end();
    }

    Result<> add(const std::string& folder, const Yaml& written) {
        Package package{.folder = folder, .file = folder + "dbt_project.yml"};
        BaseContext context(m_invocation);
        TRY_ASSIGN(package.settings, renderYaml(written, package.file, context, waitsInProjectFile));
        if (!package.settings["name"].isScalar())
            return fail({.message = "the project has no name",
                         .file = package.file,
                         .hint = "Add `name: my_project`."});
        package.name = package.settings["name"].text;
        package.paths = pathsIn(package.settings);
        if (const std::string file = folder + ".dbtignore"; m_reader.folder().has(file)) {
            TRY_ASSIGN(package.ignored, m_reader.readText(file));
        }
        if (!hasPackage(package.name))
            m_packages.push_back(std::move(package));
        return {};
    }

    Result<> addFolder(const std::string& folder) {
        TRY_ASSIGN(const Yaml written, m_reader.readMap(folder + "dbt_project.yml"));
        return add(folder, written);
    }

    /// The folder is a copy, as the list of packages grows.
    Result<> followList(std::string folder) { // NOLINT(performance-unnecessary-value-param)
        for (const std::string& file : {folder + "packages.yml", folder + "dependencies.yml"}) {
            if (!m_reader.folder().has(file))
                continue;
            TRY_ASSIGN(const Yaml list, m_reader.readMap(file));
            for (const Yaml& entry : list["packages"].items())
                TRY(follow(entry, folder, file));
        }
        return {};
    }

    Result<> follow(const Yaml& entry, const std::string& from, const std::string& file) {
        for (const char* key : {"package", "git", "tarball", "private"}) {
            if (entry[key].isScalar() && from.empty())
                m_wanted.push_back({entry[key], file});
        }
        if (!entry["local"].isScalar())
            return {};
        BaseContext context(m_invocation, BaseContext::Secrets::Allowed);
        TRY_ASSIGN(const Yaml local, renderYaml(entry["local"], file, context));
        const std::string folder = folderName(std::filesystem::path(from) / local.text);
        if (holdsProject(folder))
            return addFolder(folder);
        if (from.empty())
            m_wanted.push_back({entry["local"], file});
        return {};
    }

    /// An address need not spell its package's name, so any package that nothing else explains may be it.
    Result<> checkInstalled() const {
        std::vector<const Wanted*> unmatched;
        for (const Wanted& wanted : m_wanted) {
            if (!hasPackage(replaceAll(std::filesystem::path(wanted.address.text).stem().string(), "-", "_")))
                unmatched.push_back(&wanted);
        }
        const std::string& installed = m_packages.front().settings["packages-install-path"].text;
        const auto isInstalled = [&](const Package& package) {
            return package.folder.starts_with(folderName(installed.empty() ? "dbt_packages" : installed));
        };
        if (unmatched.empty() || std::ranges::count_if(m_packages, isInstalled) >= std::ssize(m_wanted))
            return {};
        const Wanted& missing = *unmatched.front();
        return fail({fmt::format("the package {} is not installed", missing.address.text), missing.file,
                     missing.address.place.span(), "Run `dbt deps` in the project's folder."});
    }

    SetupReader& m_reader;
    const Invocation& m_invocation;
    std::vector<Package> m_packages;
    std::vector<Wanted> m_wanted;
};

} // namespace

Result<Yaml> readProjectFile(SetupReader& reader) {
    if (!reader.folder().has("dbt_project.yml"))
        return fail("there is no dbt_project.yml in " + reader.folder().dir.string(),
                    "Open the folder that holds the dbt project, or name it with --project-dir.");
    return reader.readMap("dbt_project.yml");
}

Result<std::vector<Package>> readPackages(SetupReader& reader, const Yaml& projectFile,
                                          const Invocation& invocation) {
    return PackageFinder(reader, invocation).find(projectFile);
}

} // namespace daybook
