#include "design/editing/targets.h"

#include "base/text.h"
#include "compile/setup.h"
#include "design/editing/project_files.h"
#include "design/editing/yaml_edit.h"
#include "dialect/warehouse_types.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace daybook::design {
namespace {

/// The variable that dbt reads a typed secret from.
std::string secretVariable(const std::string& profile, const std::string& target, const std::string& key) {
    static const QRegularExpression other("[^A-Z0-9]+");
    const QString name = QString::fromStdString(fmt::format("DBT_ENV_SECRET_{}_{}_{}", profile, target, key));
    return name.toUpper().replace(other, "_").toStdString();
}

Result<std::string> profileNameOf(const LoadOptions& options) {
    SetupReader reader({options.projectDir, options.buffers});
    TRY_ASSIGN(const Yaml project, readProjectFile(reader));
    TRY_ASSIGN(Yaml vars, commandLineVars(options.vars));
    return profileNameIn(project, {.vars = std::move(vars)});
}

TargetDraft draftOf(const YamlEntry& output) {
    TargetDraft draft{output.key};
    for (const YamlEntry& entry : output.value.entries()) {
        if (isSecretKey(entry.key))
            draft.writtenSecrets.insert(entry.key);
        else if (entry.value.isScalar())
            draft.keys[entry.key] = entry.value.text;
    }
    return draft;
}

/// dbt wants a port as a number, and a user or a database as text even if it is all digits.
Yaml profileValue(const WarehouseType* type, const std::string& key, const std::string& text) {
    Yaml value = Yaml::ofText(text);
    const auto known = [&](const ProfileKey& each) {
        return each.name == key && each.kind != ProfileKey::Kind::Number;
    };
    const bool isText = type && std::ranges::any_of(type->keys, known);
    if (const YamlKind kind = plainScalarKind(text);
        (kind == YamlKind::Integer && !isText) || text == "true" || text == "false")
        value.kind = kind;
    return value;
}

/// In the order of the form, with those of secrets that are yet to be declared.
std::vector<std::pair<std::string, std::string>>
keysToWrite(const ProfileDraft& profile, const TargetDraft& target, const WarehouseType* type, bool isNew) {
    std::vector<std::pair<std::string, std::string>> keys(target.keys.begin(), target.keys.end());
    std::vector<std::string_view> order{"type"};
    for (const ProfileKey& key :
         type ? std::span<const ProfileKey>(type->keys) : std::span<const ProfileKey>()) {
        const std::string name(key.name);
        order.push_back(key.name);
        // dbt refuses a PostgreSQL target with no password key, even where the server asks for none.
        const bool wanted =
            target.typedSecrets.contains(name) || (isNew && name == "password" && type->type == "postgres");
        if (wanted && !target.writtenSecrets.contains(name))
            keys.emplace_back(name, fmt::format("{{{{ env_var('{}', '') }}}}",
                                                secretVariable(profile.name, target.name, name)));
    }
    std::ranges::sort(
        keys, {}, [&](const auto& key) { return std::pair(std::ranges::find(order, key.first), key.first); });
    return keys;
}

} // namespace

Result<ProfileDraft> readProfileDraft(const LoadOptions& options, std::string name) {
    ProfileDraft profile{.projectDir = options.projectDir, .name = std::move(name)};
    profile.path = profilesCandidates(options.projectDir, options.profilesDir).front();
    if (profile.name.empty()) {
        TRY_ASSIGN(profile.name, profileNameOf(options));
        profile.path = findProfilesFile(options.projectDir, options.profilesDir).value_or(profile.path);
    }
    TRY_ASSIGN(const auto stored, readStored(profile.path));
    profile.text = stored.value_or(StoredText{}).text;
    TRY_ASSIGN(const Yaml root, parseYaml(profile.text, profile.path.string()));
    for (const YamlEntry& output : root[profile.name]["outputs"].entries())
        profile.targets.push_back(draftOf(output));
    return profile;
}

Result<FileChange> changeTarget(const ProfileDraft& profile, const TargetDraft& target) {
    if (trim(target.name).empty())
        return fail("the target needs a name");
    const std::string file = profile.path.string();
    const auto old = std::ranges::find(profile.targets, target.name, &TargetDraft::name);
    const bool isNew = old == profile.targets.end();
    TargetKeys before = isNew ? TargetKeys{} : old->keys;
    const WarehouseType* type = findWarehouseType(target.keys.at("type"));
    const YamlPath output{{profile.name}, {"outputs"}, {target.name}};
    std::string text = profile.text;
    if (profile.targets.empty()) {
        TRY_ASSIGN(text, setYamlValue(text, file, {{profile.name}, {"target"}}, Yaml::ofText(target.name)));
    }
    for (const auto& [key, value] : keysToWrite(profile, target, type, isNew)) {
        if (const auto was = before.extract(key); was && was.mapped() == value)
            continue;
        TRY_ASSIGN(text, setYamlValue(text, file, output + YamlPath{{key}}, profileValue(type, key, value)));
    }
    for (const auto& [key, value] : before) {
        TRY_ASSIGN(text, removeYamlValue(text, file, output + YamlPath{{key}}));
    }
    return FileChange{file, profile.text, std::move(text)};
}

Result<Target> draftedTarget(const ProfileDraft& profile, const TargetDraft& target) {
    TRY_ASSIGN(const FileChange change, changeTarget(profile, target));
    TRY_ASSIGN(const Yaml root, parseYaml(*change.after, change.file));
    BaseContext context({}, BaseContext::Secrets::Allowed);
    std::vector<YamlEntry> output;
    for (const auto& [key, secret] : target.typedSecrets)
        output.push_back({key, Yaml::ofText(secret)});
    for (const YamlEntry& entry : root[profile.name]["outputs"][target.name].entries()) {
        if (target.typedSecrets.contains(entry.key))
            continue;
        TRY_ASSIGN(Yaml value, renderYaml(entry.value, change.file, context));
        output.push_back({entry.key, std::move(value)});
    }
    return targetOf({.name = profile.name,
                     .file = change.file,
                     .targetName = target.name,
                     .output = Yaml::ofMap(std::move(output))},
                    profile.projectDir);
}

std::string secretsIdentity(const Target& target) {
    std::string place = target.projectDir.string();
    for (const auto& [key, value] : target.keys)
        if (!isSecretKey(key) && key != "schema" && key != "threads")
            place += fmt::format("\n{}={}:{}", key, value.size(), value);
    return QCryptographicHash::hash(place, QCryptographicHash::Sha256).toHex().toStdString();
}

Result<> createProject(const ProfileDraft& profile, const TargetDraft& target) {
    static const QRegularExpression word("\\A[A-Za-z_][A-Za-z0-9_]*\\z");
    if (!QString::fromStdString(profile.name).contains(word))
        return fail("a project's name takes letters, digits and underscores, and starts with no digit");
    if (!profile.targets.empty())
        return fail(fmt::format("{} already has a profile named {}", profile.path.string(), profile.name),
                    "Choose another name or folder.");
    const std::string project =
        fmt::format("name: {0}\nversion: \"1.0.0\"\nprofile: {0}\n\nmodel-paths: [models]\n"
                    "macro-paths: [macros]\nseed-paths: [seeds]\n",
                    yamlLiteral(Yaml::ofText(profile.name)));
    TRY_ASSIGN(FileChange profiles, changeTarget(profile, target));
    std::vector<FileChange> changes{{"dbt_project.yml", {}, project}, std::move(profiles)};
    if (std::error_code ignored; !std::filesystem::exists(profile.projectDir / ".gitignore", ignored))
        changes.push_back({".gitignore", {}, "target/\nlogs/\ndbt_packages/\n"});
    return writeChanges(profile.projectDir, changes);
}

} // namespace daybook::design
