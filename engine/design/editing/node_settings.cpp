#include "design/editing/node_settings.h"

#include "base/text.h"
#include "design/editing/config_edit.h"

#include <fmt/format.h>

#include "design/file_kind.h"
#include <algorithm>

namespace daybook::design {
namespace {

/// The keys of `meta` merge across layers, so each has a setting. Other maps are set whole.
bool isInsideSetting(const SettingField& field) {
    return field.key != field.name() && !field.key.starts_with("meta.");
}

const Setting* settingFor(const Node& node, const SettingField& field) {
    return node.settings.find(isInsideSetting(field) ? field.key.substr(0, field.key.find('.')) : field.key);
}

SettingState stateOfField(const Node& node, const SettingField& field) {
    const Setting* setting = settingFor(node, field);
    if (!setting)
        return {&field};
    const Yaml& value = isInsideSetting(field) ? setting->value[field.name()] : setting->value;
    SettingState state{&field, formText(value), setting->file, setting->keyPlace.span()};
    if (setting->layer != ConfigLayer::ConfigCall) {
        state.computed = setting->isComputed() || value.style == YamlStyle::Computed ||
                         std::ranges::count(value.items(), YamlStyle::Computed, &Yaml::style) > 0;
        state.span = value.isNull() ? state.span : value.place.span();
    } else if (const auto argument = findConfigArgument(node.source->text, keyPathOf(field.key))) {
        state.computed = argument->computed;
        state.span = argument->span;
    } else {
        // A macro set it, unless it is only absent from a dict that is written here.
        state.computed = !value.isNull() || !findConfigArgument(node.source->text, {setting->key});
    }
    if (value.isNull() && !state.computed)
        state.file.clear();
    return state;
}

bool bearsOn(const Node& node, const SettingField& field) {
    if (field.key == "event_time")
        return true;
    if (node.kind != NodeKind::Model)
        return false;
    const bool incremental = node.settings["materialized"].text == "incremental";
    const std::string strategy = incremental ? node.settings["incremental_strategy"].text : "";
    const bool overwrites = strategy == "insert_overwrite";
    switch (field.group) {
    case SettingField::Group::Build: return incremental || field.key == "materialized";
    case SettingField::Group::Batches: return strategy == "microbatch";
    case SettingField::Group::Partitions:
        return overwrites || (strategy == "microbatch" && field.key != "partitions");
    case SettingField::Group::Daybook: break;
    }
    return overwrites || (strategy == "microbatch" && field.key.find("_var") == std::string_view::npos);
}

std::optional<YamlPath> writtenPath(const Manifest& manifest, const Setting& setting) {
    for (const Package& package : manifest.packages)
        if (package.file == setting.file)
            return pathOfKey(package.settings, setting.keyPlace);
    for (const auto& file : manifest.files)
        if (file->path == setting.file)
            return pathOfKey(file->yaml, setting.keyPlace);
    return std::nullopt;
}

Result<FileChange> changeInYaml(const LoadOptions& options, const Manifest& manifest, const Setting& setting,
                                const SettingField& field, const Yaml& value) {
    auto path = writtenPath(manifest, setting);
    if (!path)
        return fail({fmt::format("{} cannot be changed from the form", field.name()), setting.file,
                     setting.keyPlace.span(), "Change it in the file."});
    if (isInsideSetting(field))
        path->push_back({std::string(field.name())});
    return changeFile(options, setting.file, [&](std::string text) {
        return value.isNull() ? removeYamlValue(std::move(text), setting.file, *path)
                              : setYamlValue(std::move(text), setting.file, *path, value);
    });
}

} // namespace

std::vector<SettingState> describeSettings(const Node& node) {
    std::vector<SettingState> states;
    for (const SettingField& field : settingFields())
        if (SettingState state = stateOfField(node, field); !state.text.empty() || bearsOn(node, field))
            states.push_back(std::move(state));
    return states;
}

Edit changeSetting(std::shared_ptr<const Manifest> manifest, NodeIndex index, const SettingField& field,
                   Yaml value) {
    return [manifest = std::move(manifest), index, &field,
            value = std::move(value)](const LoadOptions& options) -> Result<FileChange> {
        const Node& node = manifest->node(index);
        const Setting* setting = settingFor(node, field);
        if (stateOfField(node, field).computed)
            return fail(fmt::format("{} is computed, so it is not overwritten", field.name()));
        if (setting && setting->layer != ConfigLayer::ConfigCall)
            return changeInYaml(options, *manifest, *setting, field, value);
        if (node.kind != NodeKind::Model || kindOfFile(node.file) != FileKind::Sql)
            return setInProperties(node, field.key, value)(options);
        return changeFile(options, node.file, [&](std::string text) {
            return value.isNull() ? removeConfigArgument(std::move(text), keyPathOf(field.key))
                                  : setConfigArgument(std::move(text), keyPathOf(field.key), value);
        });
    };
}

Edit setInProperties(const Node& node, std::string_view key, Yaml value) {
    const std::string beside = std::filesystem::path(node.file).replace_extension(".yml").generic_string();
    const std::string file = node.kind == NodeKind::Source ? node.file
                             : node.yamlFile.empty()       ? beside
                                                           : node.yamlFile;
    YamlPath path = propertiesPath(node) + YamlPath{{"config"}};
    for (std::string& part : keyPathOf(key))
        path.push_back({std::move(part)});
    return [file, path, value = std::move(value)](const LoadOptions& options) {
        return changeFile(options, file, [&](std::string text) {
            return setYamlValue(text.empty() ? std::string(propertiesHeader) : std::move(text), file, path,
                                value);
        });
    };
}

YamlPath propertiesPath(const Node& node) {
    if (node.kind != NodeKind::Source)
        return {{std::string(resourceTypeName(node.kind)) + "s"}, itemNamed(node.name)};
    const std::size_t dot = node.name.find('.');
    return {
        {"sources"}, itemNamed(node.name.substr(0, dot)), {"tables"}, itemNamed(node.name.substr(dot + 1))};
}

} // namespace daybook::design
