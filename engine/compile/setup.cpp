#include "compile/setup.h"

#include "base/text.h"
#include "dialect/warehouse_types.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

void flattenKeys(const Yaml& map, const std::string& prefix, Target& target) {
    for (const YamlEntry& entry : map.entries()) {
        if (entry.value.isMap())
            flattenKeys(entry.value, prefix + entry.key + ".", target);
        else if (entry.value.isList())
            target.keys[prefix + entry.key] = join(textsOf(entry.value), ",");
        else if (!entry.value.isNull())
            target.keys[prefix + entry.key] = isSecretKey(entry.key) ? entry.value.text : toText(entry.value);
    }
}

Result<std::shared_ptr<const Dialect>> dialectFor(const Profile& profile, const ProjectFolder& folder) {
    auto dialect = makeDialect(targetOf(profile, folder.dir));
    if (!dialect && dialect.error().file == profile.file && dialect.error().span.line == 0)
        dialect.error().span = profile.output.place.span();
    return dialect;
}

/// What templates see as `target`.
Result<Yaml> visibleTarget(const Setup& setup, const LoadOptions& options) {
    const Profile& profile = setup.profile;
    const Yaml& written = profile.output["threads"];
    const auto threads = options.threads    ? *options.threads
                         : written.isNull() ? 1
                                            : parseInteger(written.text);
    if (!threads || *threads < 1 || *threads > maxThreads)
        return fail({.message = fmt::format("threads must be a whole number from 1 to {}", maxThreads),
                     .file = options.threads ? "" : profile.file,
                     .span = options.threads ? Span() : written.place.span()});
    const Yaml database = Yaml::ofText(setup.home.database);
    const Yaml schema = Yaml::ofText(setup.home.schema);
    std::vector<YamlEntry> entries = {
        {"name", Yaml::ofText(profile.targetName)},
        {"target_name", Yaml::ofText(profile.targetName)},
        {"profile_name", Yaml::ofText(profile.name)},
        {"database", database},
        {"schema", schema},
        {"threads", {.kind = YamlKind::Integer, .text = std::to_string(*threads)}},
    };
    if (profile.output["type"].text == "bigquery")
        entries.insert(entries.end(), {{"project", database}, {"dataset", schema}});
    else
        entries.push_back({"dbname", database});
    for (const YamlEntry& entry : profile.output.entries()) {
        if (!isSecretKey(entry.key) && !entry.value.isMap() &&
            std::ranges::find(entries, entry.key, &YamlEntry::key) == entries.end())
            entries.push_back(entry);
    }
    return Yaml::ofMap(std::move(entries));
}

} // namespace

Target targetOf(const Profile& profile, const std::filesystem::path& projectDir) {
    Target target{.name = profile.targetName,
                  .type = profile.output["type"].text,
                  .projectDir = projectDir,
                  .file = profile.file};
    flattenKeys(profile.output, "", target);
    return target;
}

const Package* Setup::package(std::string_view name) const {
    const auto found = std::ranges::find(packages, name, &Package::name);
    return found == packages.end() ? nullptr : &*found;
}

const Yaml* Setup::findVar(std::string_view name, const Package& from) const {
    const Yaml& mine = root().settings["vars"];
    const Yaml& theirs = from.settings["vars"];
    for (const Yaml* vars : {&invocation.vars, &mine[from.name], &mine, &theirs[from.name], &theirs}) {
        if (const YamlEntry* entry = vars->find(name))
            return &entry->value;
    }
    return nullptr;
}

Result<Yaml> commandLineVars(const std::string& text) {
    TRY_ASSIGN(Yaml vars, parseYaml(text, "--vars"));
    if (!vars.isMap() && !vars.isNull())
        return fail("--vars must be a YAML map",
                    "Write it as '{name: value}', with a space after the colon.");
    return vars;
}

std::string optionsKeyOf(const LoadOptions& options) {
    std::string key = fmt::format(
        "{}\n{}\n{}\n{}\n{} {} {} {}", options.projectDir.string(), options.profilesDir.string(),
        options.target, options.vars, options.command, options.fullRefresh, options.threads.value_or(0),
        std::chrono::floor<std::chrono::hours>(options.now).time_since_epoch().count());
    for (const auto& [name, value] : options.targetKeys)
        key += fmt::format("\n{} {}", name, digest(value));
    return key;
}

Result<std::shared_ptr<const Setup>> readSetup(const LoadOptions& options, const ProjectFolder& folder) {
    registerSecretVariables();
    Setup setup{
        .invocation = {.command = options.command, .now = options.now, .fullRefresh = options.fullRefresh},
        .optionsKey = optionsKeyOf(options)};
    TRY_ASSIGN(setup.invocation.vars, commandLineVars(options.vars));

    SetupReader reader(folder);
    TRY_ASSIGN(const Yaml projectFile, readProjectFile(reader));
    TRY_ASSIGN(const std::string profileName, profileNameIn(projectFile, setup.invocation));
    const ProfileChoice choice{profileName, options.profilesDir, options.target, options.targetKeys};
    TRY_ASSIGN(setup.profile, readProfile(reader, choice, setup.invocation));
    TRY_ASSIGN(setup.dialect, dialectFor(setup.profile, folder));
    setup.flavour = setup.dialect->flavour();
    setup.home = setup.dialect->home();
    setup.adapterNames = setup.dialect->adapterNames();
    setup.adapterNames.emplace_back("default");
    TRY_ASSIGN(setup.invocation.target, visibleTarget(setup, options));

    TRY_ASSIGN(setup.packages, readPackages(reader, projectFile, setup.invocation));
    for (const Package& package : setup.packages)
        setup.configs.folders.emplace(package.name, configLevelOf(package.settings));
    setup.invocation.projectName = setup.root().name;
    setup.home.quoting = quotingUnder(setup.root().settings["quoting"], setup.home.quoting);
    if (folder.has("selectors.yml")) {
        TRY_ASSIGN(const Yaml written, reader.readMap("selectors.yml"));
        BaseContext context(setup.invocation);
        TRY_ASSIGN(setup.selectors, renderYaml(written["selectors"], "selectors.yml", context));
    }
    setup.warnings = std::move(reader.warnings);
    setup.filesKey = reader.fingerprint();
    return std::make_shared<const Setup>(std::move(setup));
}

Quoting quotingUnder(const Yaml& written, Quoting usual) {
    return {written["database"].boolean().value_or(written["project"].boolean().value_or(usual.database)),
            written["schema"].boolean().value_or(written["dataset"].boolean().value_or(usual.schema)),
            written["identifier"].boolean().value_or(usual.identifier)};
}

} // namespace daybook
