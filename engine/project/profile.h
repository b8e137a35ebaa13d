#pragma once

#include "project/base_context.h"
#include "project/folder.h"

namespace daybook {

/// A profile of profiles.yml, with one of its targets chosen.
struct Profile {
    std::string name;
    std::filesystem::path path; ///< Absolute.
    std::string file;           ///< As messages name it.
    std::vector<std::string> targetNames;
    std::string defaultTarget;
    std::string targetName;
    Yaml output; ///< The chosen target's keys, rendered. It may hold secrets.
};

/// The places where profiles.yml is looked for, in order. A folder that is given, or else named by
/// DBT_PROFILES_DIR, is the only one.
std::vector<std::filesystem::path> profilesCandidates(const std::filesystem::path& projectDir,
                                                      const std::filesystem::path& profilesDir);
std::optional<std::filesystem::path> findProfilesFile(const std::filesystem::path& projectDir,
                                                      const std::filesystem::path& profilesDir);

/// The profile that DBT_PROFILE names, or else dbt_project.yml.
Result<std::string> profileNameIn(const Yaml& projectFile, const Invocation& invocation);

struct ProfileChoice {
    std::string name;
    std::filesystem::path profilesDir;       ///< Empty to search.
    std::string target;                      ///< Empty for DBT_TARGET, or else the profile's default.
    std::map<std::string, std::string> keys; ///< These stand in for the target's own.
};

/// Only the chosen target's templates are rendered. A password whose variable is not set is left out with a
/// warning, so that the project still opens.
Result<Profile> readProfile(SetupReader& reader, const ProfileChoice& choice, const Invocation& invocation);

} // namespace daybook
