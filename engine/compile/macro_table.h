#pragma once

#include "project/source_file.h"

#include <unordered_map>

namespace daybook {

/// The package that holds the macros under resources/macros.
inline constexpr std::string_view builtInPackage = "dbt";
/// What the paths of its files start with.
inline constexpr std::string_view builtInFolder = "<built in>";

struct Macro {
    const jinja::Definition* definition = nullptr;
    const SourceFile* file = nullptr;
};

/// Every package's macros and docs blocks, by the names that dbt gives them: `test_unique`,
/// `materialization_table_default`.
class MacroTable {
public:
    struct TextHash {
        using is_transparent = void;
        std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
    };
    using Names = std::unordered_map<std::string, Macro, TextHash, std::equal_to<>>;
    struct Contents {
        Names macros;
        Names docs;
    };

    /// `files` are those that have macros or docs.
    MacroTable(SourceFiles files, std::span<const Package> packages);

    const Macro* find(std::string_view package, std::string_view name) const;
    /// In the package if it has one of that name, and otherwise in any.
    const Macro* findDocs(std::string_view preferredPackage, std::string_view name) const;
    bool hasPackage(std::string_view package) const { return m_packages.contains(package); }
    bool hasSameNames(const MacroTable& other) const;
    /// Whether any package has a say in how schemas, aliases or databases are named.
    bool customisesNames() const { return m_customisesNames; }

    const std::map<std::string, Contents, std::less<>>& packages() const { return m_packages; }
    const SourceFiles& files() const { return m_files; }
    const std::vector<Diagnostic>& problems() const { return m_problems; }

private:
    void add(const SourceFile& file, std::string_view package);

    SourceFiles m_files;
    std::map<std::string, Contents, std::less<>> m_packages;
    std::vector<Diagnostic> m_problems;
    bool m_customisesNames = false;
};

} // namespace daybook
