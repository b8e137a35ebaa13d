#include "compile/macro_table.h"

#include "base/containers.h"

#include <QDirIterator>
#include <QFile>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

const SourceFiles& builtInFiles() {
    static const SourceFiles files = [] {
        SourceFiles found;
        QDirIterator entries(":/macros", {"*.sql"}, QDir::Files, QDirIterator::Subdirectories);
        while (entries.hasNext()) {
            QFile file(entries.next());
            if (file.open(QIODevice::ReadOnly))
                found.push_back(parseSourceFile(
                    {.role = FileRole::Macros,
                     .path = std::string(builtInFolder) + file.fileName().mid(1).toStdString()},
                    file.readAll().toStdString()));
        }
        return found;
    }();
    return files;
}

std::string macroNameOf(const jinja::Definition& block) {
    switch (block.kind) {
    case jinja::Definition::Kind::Test: return "test_" + block.name;
    case jinja::Definition::Kind::Materialization:
        return fmt::format("materialization_{}_{}", block.name, block.adapter);
    default: return block.name;
    }
}

const Macro* findIn(const MacroTable::Names& names, std::string_view name) {
    const auto found = names.find(name);
    return found == names.end() ? nullptr : &found->second;
}

bool haveSameKeys(const MacroTable::Names& a, const MacroTable::Names& b) {
    return a.size() == b.size() &&
           std::ranges::all_of(a, [&](const auto& entry) { return b.contains(entry.first); });
}

} // namespace

MacroTable::MacroTable(SourceFiles files, std::span<const Package> packages) : m_files(std::move(files)) {
    for (const Package& package : packages)
        m_packages[package.name];
    for (const auto& file : builtInFiles()) {
        append(m_problems, file->problems);
        add(*file, builtInPackage);
    }
    for (const auto& file : m_files)
        add(*file, packages[file->package].name);
}

void MacroTable::add(const SourceFile& file, std::string_view package) {
    Contents& contents = m_packages[std::string(package)];
    for (const jinja::Definition& block : file.blocks) {
        const bool isDocs = block.kind == jinja::Definition::Kind::Docs;
        if (block.kind == jinja::Definition::Kind::Snapshot || isDocs != (file.role == FileRole::Docs))
            continue;
        const auto [entry, isNew] =
            (isDocs ? contents.docs : contents.macros).emplace(macroNameOf(block), Macro{&block, &file});
        const std::string& name = entry->first;
        if (!isNew)
            m_problems.push_back({fmt::format("'{}' is also defined in {}", name, entry->second.file->path),
                                  file.path, block.span, "Rename or remove one of them."});
        if (package != builtInPackage && name.ends_with("_name") &&
            name.find("generate_") != std::string::npos)
            m_customisesNames = true;
    }
}

const Macro* MacroTable::find(std::string_view package, std::string_view name) const {
    const auto found = m_packages.find(package);
    return found == m_packages.end() ? nullptr : findIn(found->second.macros, name);
}

const Macro* MacroTable::findDocs(std::string_view preferredPackage, std::string_view name) const {
    const Macro* found = nullptr;
    for (const auto& [package, contents] : m_packages) {
        if (const Macro* docs = findIn(contents.docs, name); docs && (!found || package == preferredPackage))
            found = docs;
    }
    return found;
}

bool MacroTable::hasSameNames(const MacroTable& other) const {
    return std::ranges::equal(m_packages, other.m_packages, [](const auto& a, const auto& b) {
        return a.first == b.first && haveSameKeys(a.second.macros, b.second.macros) &&
               haveSameKeys(a.second.docs, b.second.docs);
    });
}

} // namespace daybook
