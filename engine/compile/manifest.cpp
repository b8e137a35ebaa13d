#include "compile/manifest.h"

#include "base/containers.h"
#include "compile/graph.h"
#include "compile/node_names.h"
#include "compile/parse/project_warnings.h"

#include <QDir>

#include <algorithm>

namespace daybook {
namespace {

std::vector<std::string> changedBuffers(const Buffers& before, const Buffers& now) {
    std::vector<std::string> paths;
    for (const auto& [path, text] : now) {
        if (const auto old = before.find(path); old == before.end() || old->second != text)
            paths.push_back(path);
    }
    for (const auto& [path, text] : before) {
        if (!now.contains(path))
            paths.push_back(path);
    }
    return paths;
}

/// Sets the manifest's setup and files.
Result<> readProject(Manifest& manifest, const ProjectFolder& folder, const Manifest* previous) {
    const LoadOptions& options = manifest.options;
    const bool hasSameOptions = previous && previous->setup->optionsKey == optionsKeyOf(options);
    if (hasSameOptions && options.onlyBuffersChanged) {
        if (auto files = rereadSourceFiles(folder, previous->files,
                                           changedBuffers(previous->options.buffers, options.buffers))) {
            manifest.setup = previous->setup;
            manifest.files = std::move(*files);
            return {};
        }
    }
    TRY_ASSIGN(manifest.setup, readSetup(options, folder));
    if (hasSameOptions && manifest.setup->filesKey == previous->setup->filesKey)
        manifest.setup = previous->setup;
    manifest.files =
        readSourceFiles(folder, manifest.setup->packages, previous ? previous->files : SourceFiles());
    return {};
}

std::shared_ptr<const MacroTable> macroTableOf(const Manifest& manifest, const Manifest* previous) {
    SourceFiles files;
    std::ranges::copy_if(manifest.files, std::back_inserter(files), [](const auto& file) {
        return file->role == FileRole::Macros || file->role == FileRole::Docs;
    });
    if (previous && previous->setup == manifest.setup && previous->macros->files() == files)
        return previous->macros;
    return std::make_shared<const MacroTable>(std::move(files), manifest.packages);
}

std::filesystem::path targetPathOf(const Manifest& manifest, const ProjectFolder& folder) {
    for (const std::string& path :
         {manifest.options.targetPath, qEnvironmentVariable("DBT_TARGET_PATH").toStdString(),
          manifest.setup->root().settings["target-path"].text}) {
        if (!path.empty())
            return (folder.dir / path).lexically_normal();
    }
    return folder.dir / "target";
}

/// Each once, though one broken macro or YAML file is the error of many nodes.
void gatherProblems(Manifest& manifest) {
    std::vector<Diagnostic>& problems = manifest.problems;
    const auto add = [&](const std::vector<Diagnostic>& some) { append(problems, some); };
    add(manifest.setup->warnings);
    add(manifest.macros->problems());
    add(manifest.parsed->problems);
    add(projectWarnings(manifest.setup->root(), *manifest.parsed));
    for (std::size_t i = 0; i < manifest.files.size(); ++i) {
        const SourceFile& file = *manifest.files[i];
        const auto& parsed = manifest.parsed->files[i];
        add(file.problems);
        if (parsed)
            add(parsed->problems);
        if (file.error && (!parsed || parsed->nodes.empty()))
            problems.push_back(*file.error);
    }
    const auto key = [](const Diagnostic& d) {
        return std::tie(d.severity, d.file, d.span.line, d.span.column, d.message);
    };
    std::ranges::sort(problems, {}, key);
    problems.erase(std::ranges::unique(problems, {}, key).begin(), problems.end());
}

} // namespace

std::optional<NodeIndex> Manifest::find(std::string_view id) const {
    const auto place = names->byId(id);
    return place ? names->indexes[*place] : std::nullopt;
}

std::int64_t Manifest::errorCount() const {
    return std::ranges::count(problems, Severity::Error, &Diagnostic::severity);
}

Result<std::shared_ptr<const Manifest>> loadManifest(const LoadOptions& options,
                                                     const std::shared_ptr<const Manifest>& previous) {
    auto manifest = std::make_shared<Manifest>(Manifest{options});
    const QString dir = QDir::cleanPath(QDir(options.projectDir).absolutePath());
    manifest->options.projectDir = dir.toStdU16String();
    const ProjectFolder folder{manifest->options.projectDir, options.buffers};
    TRY(readProject(*manifest, folder, previous.get()));

    const Setup& setup = *manifest->setup;
    manifest->projectName = setup.root().name;
    manifest->targetPath = targetPathOf(*manifest, folder);
    manifest->targetNames = setup.profile.targetNames;
    manifest->dialect = setup.dialect;
    manifest->threads = static_cast<int>(*setup.invocation.target["threads"].integer());
    manifest->profile = setup.profile;
    manifest->packages = setup.packages;
    manifest->macros = macroTableOf(*manifest, previous.get());

    const bool isReusable =
        previous && previous->setup == manifest->setup &&
        (previous->macros == manifest->macros || previous->macros->hasSameNames(*manifest->macros));
    Runaways runaways;
    manifest->parsed = std::make_shared<const Parsed>(parseFiles(
        {setup, *manifest->macros, &runaways}, manifest->files, isReusable ? previous.get() : nullptr));
    linkNodes(*manifest);
    gatherProblems(*manifest);
    return manifest;
}

} // namespace daybook
