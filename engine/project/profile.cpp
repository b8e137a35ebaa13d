#include "project/profile.h"

#include "base/text.h"

#include <QDir>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

std::vector<std::string> keysOfMap(const Yaml& map) {
    std::vector<std::string> keys;
    for (const YamlEntry& entry : map.entries())
        keys.push_back(entry.key);
    return keys;
}

Result<std::filesystem::path> locateProfiles(const ProjectFolder& folder, const ProfileChoice& choice) {
    if (const auto found = findProfilesFile(folder.dir, choice.profilesDir))
        return *found;
    const auto showFolder = [](const std::filesystem::path& path) { return path.parent_path().string(); };
    return fail(
        "there is no profiles.yml in " +
            joinMapped(profilesCandidates(folder.dir, choice.profilesDir), " or ", showFolder),
        fmt::format("Write one with the profile '{}', or name its folder with --profiles-dir.", choice.name));
}

Result<Yaml> renderOutput(SetupReader& reader, const Yaml& output, const std::string& file,
                          const ProfileChoice& choice, BaseContext& context) {
    std::vector<YamlEntry> entries;
    entries.reserve(choice.keys.size() + output.entries().size());
    for (const auto& [key, text] : choice.keys)
        entries.push_back({key, Yaml::ofText(text)});
    for (const YamlEntry& entry : output.entries()) {
        if (choice.keys.contains(entry.key))
            continue;
        auto value = renderYaml(entry.value, file, context);
        if (value) {
            entries.push_back({entry.key, std::move(*value), entry.keyPlace});
        } else if (entry.key != "password" && entry.key != "pass") {
            return fail(std::move(value.error()));
        } else if (entry.value.text.find("env_var") == std::string::npos) {
            // A password may hold `{{` by chance.
            entries.push_back(entry);
        } else {
            value.error().severity = Severity::Warning;
            value.error().message += ", so no password is sent";
            reader.warnings.push_back(std::move(value.error()));
        }
    }
    return Yaml::ofMap(std::move(entries));
}

} // namespace

std::vector<std::filesystem::path> profilesCandidates(const std::filesystem::path& projectDir,
                                                      const std::filesystem::path& profilesDir) {
    const std::filesystem::path named =
        profilesDir.empty() ? qEnvironmentVariable("DBT_PROFILES_DIR").toStdU16String() : profilesDir;
    std::vector<std::filesystem::path> folders = {named};
    if (named.empty())
        folders = {projectDir, QDir::current().filesystemPath(), QDir::home().filesystemPath() / ".dbt"};
    std::vector<std::filesystem::path> candidates;
    for (const std::filesystem::path& folder : folders) {
        const auto path = (QDir::current().filesystemPath() / folder / "profiles.yml").lexically_normal();
        if (std::ranges::find(candidates, path) == candidates.end())
            candidates.push_back(path);
    }
    return candidates;
}

std::optional<std::filesystem::path> findProfilesFile(const std::filesystem::path& projectDir,
                                                      const std::filesystem::path& profilesDir) {
    for (const std::filesystem::path& path : profilesCandidates(projectDir, profilesDir)) {
        if (std::error_code ignored; std::filesystem::exists(path, ignored))
            return path;
    }
    return std::nullopt;
}

Result<std::string> profileNameIn(const Yaml& projectFile, const Invocation& invocation) {
    if (const QString named = qEnvironmentVariable("DBT_PROFILE"); !named.isEmpty())
        return named.toStdString();
    BaseContext context(invocation);
    TRY_ASSIGN(const Yaml name, renderYaml(projectFile["profile"], "dbt_project.yml", context));
    if (!name.isScalar())
        return fail({.message = "the project names no profile",
                     .file = "dbt_project.yml",
                     .hint = "Add `profile:` with a name from profiles.yml."});
    return name.text;
}

Result<Profile> readProfile(SetupReader& reader, const ProfileChoice& choice, const Invocation& invocation) {
    Profile profile{.name = choice.name};
    TRY_ASSIGN(profile.path, locateProfiles(reader.folder(), choice));
    const std::string& file = profile.file = reader.folder().nameOf(profile.path);
    TRY_ASSIGN(const Yaml profiles, reader.readMap(file));
    const YamlEntry* entry = profiles.find(choice.name);
    if (!entry)
        return fail({.message = fmt::format("there is no profile named '{}'", choice.name),
                     .file = file,
                     .hint = profiles.entries().empty()
                                 ? "Add it."
                                 : "Add it, or set `profile:` in dbt_project.yml to one of: " +
                                       join(keysOfMap(profiles), ", ") + "."});
    const Yaml& outputs = entry->value["outputs"];
    profile.targetNames = keysOfMap(outputs);
    if (profile.targetNames.empty())
        return fail({fmt::format("the profile '{}' has no outputs", choice.name), file,
                     entry->keyPlace.span(), "Add `outputs:` with a target under it."});

    BaseContext context(invocation, BaseContext::Secrets::Allowed);
    profile.targetName =
        choice.target.empty() ? qEnvironmentVariable("DBT_TARGET").toStdString() : choice.target;
    const auto usual = renderYaml(entry->value["target"], file, context);
    if (!usual && profile.targetName.empty())
        return fail(usual.error());
    profile.defaultTarget = usual && usual->isScalar() ? usual->text : "default";
    if (profile.targetName.empty())
        profile.targetName = profile.defaultTarget;

    const YamlEntry* output = outputs.find(profile.targetName);
    if (!output)
        return fail(
            {fmt::format("the profile '{}' has no target named '{}'", choice.name, profile.targetName), file,
             entry->keyPlace.span(), "Choose one of: " + join(profile.targetNames, ", ") + "."});
    TRY_ASSIGN(profile.output, renderOutput(reader, output->value, file, choice, context));
    profile.output.place = output->keyPlace;
    if (!profile.output["type"].isScalar())
        return fail({fmt::format("the target '{}' has no type", profile.targetName), file,
                     output->keyPlace.span(), "Add one, such as `type: postgres` or `type: sqlite`."});
    return profile;
}

} // namespace daybook
