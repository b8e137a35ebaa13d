#include "compile/parse/parsed.h"

#include "base/parallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

namespace daybook {
namespace {

using Patches = std::vector<std::shared_ptr<const Patch>>;
using ParsedFiles = std::vector<std::shared_ptr<const FileNodes>>;

class PatchIndex {
public:
    PatchIndex(Scope scope, const SourceFiles& files, const ParsedFiles& parsed) {
        m_byStem.reserve(files.size());
        for (std::size_t i = 0; i < files.size(); ++i) {
            const SourceFile& file = *files[i];
            if (file.role == FileRole::Properties) {
                for (const auto& patch : parsed[i]->patches)
                    m_byStem.emplace(patch->stem, &patch);
            } else if (file.package == 0 && files.back()->package != 0) {
                m_ownStems.insert(file.stem());
            } else if (m_ownStems.contains(file.stem()) && isDisabledByProject(scope, files[i])) {
                m_replaced.emplace(file.package, file.stem());
            }
        }
    }

    /// The project may describe a package's node, and a package's entry also describes the project's
    /// replacement for its node. Only the nearest entries count, and a guess only where nothing else does.
    Patches find(NodeKind kind, std::string_view stem, std::size_t package) const {
        Patches found;
        const auto [first, last] = m_byStem.equal_range(stem);
        for (auto entry = first; entry != last; ++entry) {
            const auto& patch = *entry->second;
            const std::size_t from = patch->file->package;
            const bool reaches =
                from == package ||
                (from == 0 ? !m_ownStems.contains(stem) : package == 0 && m_replaced.contains({from, stem}));
            if (patch->kind == kind && reaches)
                found.push_back(patch);
        }
        const auto distance = [](const auto& patch) {
            return std::pair(patch->guessed, patch->file->package);
        };
        std::ranges::sort(found, {}, [&](const auto& patch) {
            return std::pair(distance(patch), std::string_view(patch->file->path));
        });
        while (found.size() > 1 &&
               (found.back()->guessed || distance(found.back()) != distance(found.front())))
            found.pop_back();
        return found;
    }

private:
    std::unordered_multimap<std::string_view, const std::shared_ptr<const Patch>*> m_byStem;
    std::unordered_set<std::string_view> m_ownStems;
    std::set<std::pair<std::size_t, std::string_view>> m_replaced; ///< By package and stem.
};

/// What `previous` made of each file, if the file and the macros that it used are unchanged.
ParsedFiles reusable(const SourceFiles& files, const MacroTable& macros, const Manifest& previous) {
    std::unordered_set<const SourceFile*> macroFiles;
    for (const auto& file : macros.files())
        macroFiles.insert(file.get());
    const auto isCurrent = [&](const SourceFile* file) { return macroFiles.contains(file); };
    ParsedFiles kept(files.size());
    std::unordered_map<const SourceFile*, std::size_t> places;
    const bool isAligned = files.size() == previous.files.size();
    for (std::size_t i = 0; !isAligned && i < previous.files.size(); ++i)
        places.emplace(previous.files[i].get(), i);
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (isAligned ? files[i] != previous.files[i] : !places.contains(files[i].get()))
            continue;
        const auto& old = previous.parsed->files[isAligned ? i : places[files[i].get()]];
        if (old && std::ranges::all_of(old->macroFiles, isCurrent))
            kept[i] = old;
    }
    return kept;
}

template <class Wanted, class Parse>
void parseMissing(const SourceFiles& files, ParsedFiles& parsed, Wanted wanted, Parse parse) {
    std::vector<std::size_t> missing;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!parsed[i] && wanted(files[i]->role))
            missing.push_back(i);
    }
    parallelFor(missing.size(), [&](std::size_t i) {
        parsed[missing[i]] = std::make_shared<const FileNodes>(parse(files[missing[i]]));
    });
}

std::vector<Diagnostic> unusedPatches(const ParsedFiles& files) {
    std::vector<const Patch*> used;
    for (const auto& file : files) {
        for (const FileNodes::Lookup& lookup :
             file ? std::span(file->patchLookups) : std::span<const FileNodes::Lookup>())
            std::ranges::transform(lookup.found, std::back_inserter(used),
                                   [](const auto& patch) { return patch.get(); });
    }
    std::ranges::sort(used);
    std::vector<Diagnostic> warnings;
    for (const auto& file : files) {
        for (const auto& patch : file ? std::span(file->patches) : std::span<const Patches::value_type>()) {
            if (patch->guessed || patch->file->package != 0 || !patch->version.empty() ||
                std::ranges::binary_search(used, patch.get()))
                continue;
            warnings.push_back(
                {.message =
                     fmt::format("there is no {} named '{}'", resourceTypeName(patch->kind), patch->name),
                 .file = patch->file->path,
                 .span = patch->entry["name"].place.span(),
                 .hint = "The name must be that of its file, and the entry must be under the right key.",
                 .severity = Severity::Warning});
        }
    }
    return warnings;
}

} // namespace

Parsed parseFiles(Scope scope, const SourceFiles& files, const Manifest* previous) {
    Parsed parsed{previous ? reusable(files, scope.macros, *previous) : ParsedFiles(files.size()),
                  parseOperations(scope)};
    parseMissing(
        files, parsed.files, [](FileRole role) { return role == FileRole::Properties; },
        [&](const auto& file) { return parseProperties(scope, file); });

    const PatchIndex patches(scope, files, parsed.files);
    for (auto& old : parsed.files) {
        const auto isSame = [&](const FileNodes::Lookup& lookup) {
            return patches.find(lookup.kind, lookup.stem, old->file->package) == lookup.found;
        };
        if (old && !std::ranges::all_of(old->patchLookups, isSame))
            old = nullptr;
    }
    const PatchFinder findPatches = std::bind_front(&PatchIndex::find, &patches);
    parseMissing(
        files, parsed.files, [](FileRole role) { return role != FileRole::Macros && role != FileRole::Docs; },
        [&](const auto& file) { return parseCodeFile(scope, file, findPatches); });
    parsed.problems = unusedPatches(parsed.files);
    return parsed;
}

} // namespace daybook
