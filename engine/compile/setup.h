#pragma once

#include "compile/manifest.h"
#include "compile/settings.h"
#include "sql/flavour.h"

namespace daybook {

/// What holds for all of a project: its options, dbt_project.yml, the profile and the packages.
struct Setup {
    Invocation invocation;
    Profile profile;
    std::vector<Package> packages;
    ConfigLevel configs; ///< Each package's dbt_project.yml, under the package's name.
    std::shared_ptr<const Dialect> dialect;
    sql::Flavour flavour = sql::Flavour::Postgres;
    /// The target's database and schema, with the project's quoting.
    Relation home;
    std::vector<std::string> adapterNames; ///< Ending in `default`.
    Yaml selectors;                        ///< The list in selectors.yml.
    std::vector<Diagnostic> warnings;
    std::string optionsKey;
    std::string filesKey;

    const Package& root() const { return packages.front(); }
    const Package* package(std::string_view name) const;
    /// The var as a package's nodes see it. Null if it is not set.
    const Yaml* findVar(std::string_view name, const Package& from) const;
};

Result<Yaml> commandLineVars(const std::string& text);

/// Equal for options under which unchanged files give the same nodes. The clock counts by the hour, which is
/// the finest grain that a computed `begin` can matter to.
std::string optionsKeyOf(const LoadOptions& options);

Result<std::shared_ptr<const Setup>> readSetup(const LoadOptions& options, const ProjectFolder& folder);

/// `usual`, changed by whichever parts a `quoting:` map names.
Quoting quotingUnder(const Yaml& written, Quoting usual);

} // namespace daybook
