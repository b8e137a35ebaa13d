#pragma once

#include "project/base_context.h"
#include "project/folder.h"

namespace daybook {

/// Folders, relative to their package, with dbt's defaults applied.
struct PackagePaths {
    std::vector<std::string> models;
    std::vector<std::string> macros;
    std::vector<std::string> seeds;
    std::vector<std::string> tests;
    std::vector<std::string> snapshots;
    std::vector<std::string> analyses;
    std::vector<std::string> docs;
};

/// The project itself, or one that it has installed.
struct Package {
    std::string name;
    std::string folder; ///< Relative to the project, ending in a slash. Empty for the project itself.
    std::string file;   ///< Its dbt_project.yml, relative to the project.
    Yaml settings;      ///< That file, rendered except for vars and hooks.
    PackagePaths paths;
    std::string ignored; ///< The text of its .dbtignore.
};

/// The project's dbt_project.yml, not yet rendered.
Result<Yaml> readProjectFile(SetupReader& reader);

/// The project, then the packages under its packages-install-path and those that it names by `local:`.
/// Fails if one that it lists is not installed.
Result<std::vector<Package>> readPackages(SetupReader& reader, const Yaml& projectFile,
                                          const Invocation& invocation);

} // namespace daybook
