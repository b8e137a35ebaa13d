#include "project/source_file.h"

#include "base/files.h"
#include "base/parallel.h"
#include "project/listing.h"

#include <QFile>

#include <algorithm>

namespace daybook {
namespace {

void parseContents(SourceFile& file) {
    const auto keep = [&](auto parsed, auto& into) {
        if (parsed)
            into = std::move(*parsed);
        else
            file.error = std::move(parsed.error());
    };
    switch (file.role) {
    case FileRole::Model:
    case FileRole::Test:
    case FileRole::Analysis: keep(jinja::Template::parse(file.text, {file.path}), file.code); break;
    case FileRole::Properties: keep(parseYaml(file.text, file.path, &file.problems), file.yaml); break;
    case FileRole::Macros:
    case FileRole::Docs:
    case FileRole::Snapshot: {
        jinja::Definitions definitions = jinja::parseDefinitions(file.text, file.path);
        file.blocks = std::move(definitions.blocks);
        file.problems = std::move(definitions.errors);
        break;
    }
    case FileRole::PythonModel:
    case FileRole::Seed: break;
    }
}

/// Its bytes still tell which models and macros it speaks of, so that those fail rather than do without it.
std::shared_ptr<const SourceFile> unreadableFile(const ProjectFolder& folder, const FileLocation& location,
                                                 const Diagnostic& error) {
    SourceFile file{location};
    if (QFile bytes(folder.dir / location.path); bytes.open(QIODevice::ReadOnly))
        file.text =
            bytes.read(std::min<qint64>(bytes.size(), maxSourceFileBytes)).replace('\0', "").toStdString();
    if (file.role == FileRole::Macros || file.role == FileRole::Snapshot)
        file.blocks = jinja::parseDefinitions(file.text, file.path).blocks;
    for (jinja::Definition& block : file.blocks) {
        block.error = error;
        block.macro = jinja::constantFunction(fail(error));
    }
    file.error = error;
    return std::make_shared<const SourceFile>(std::move(file));
}

std::shared_ptr<const SourceFile> readSourceFile(const ProjectFolder& folder, const FileLocation& location,
                                                 const std::shared_ptr<const SourceFile>& previous) {
    auto text = location.role == FileRole::Seed ? std::string() : folder.read(location.path);
    if (!text)
        return unreadableFile(folder, location, text.error());
    if (previous && location == *previous && previous->text == *text && !previous->error)
        return previous;
    return parseSourceFile(location, std::move(*text));
}

} // namespace

std::string_view FileLocation::stem() const {
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    return name.substr(0, name.rfind('.'));
}

std::shared_ptr<const SourceFile> parseSourceFile(FileLocation location, std::string text) {
    auto file = std::make_shared<SourceFile>(SourceFile{std::move(location), std::move(text)});
    parseContents(*file);
    return file;
}

SourceFiles readSourceFiles(const ProjectFolder& folder, std::span<const Package> packages,
                            const SourceFiles& previous) {
    std::unordered_map<std::string_view, std::shared_ptr<const SourceFile>> known;
    for (const auto& file : previous)
        known.emplace(file->path, file);
    const std::vector<FileLocation> locations = listSourceFiles(folder, packages);
    SourceFiles files(locations.size());
    parallelFor(files.size(), [&](std::size_t i) {
        const auto found = known.find(locations[i].path);
        files[i] = readSourceFile(folder, locations[i], found == known.end() ? nullptr : found->second);
    });
    return files;
}

std::optional<SourceFiles> rereadSourceFiles(const ProjectFolder& folder, SourceFiles files,
                                             std::span<const std::string> paths) {
    for (const std::string& path : paths) {
        const auto file = std::ranges::find_if(files, [&](const auto& one) { return one->path == path; });
        if (file == files.end() || !folder.has(path))
            return std::nullopt;
        *file = readSourceFile(folder, **file, *file);
    }
    return files;
}

} // namespace daybook
