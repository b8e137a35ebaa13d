#include "compile/settings.h"

#include "base/text.h"
#include "project/values.h"

#include <algorithm>

namespace daybook {
namespace {

std::string settingKey(std::string_view written) {
    const std::string_view key = trim(written.substr(written.starts_with('+') ? 1 : 0));
    if (key == "project")
        return "database";
    if (key == "dataset")
        return "schema";
    return isHookKey(key) ? replaceAll(key, "-", "_") : std::string(key);
}

Yaml concatenated(const Yaml& earlier, const Yaml& later) {
    std::vector<Yaml> items;
    for (const Yaml* some : {&earlier, &later}) {
        if (some->isList())
            items.insert(items.end(), some->list->begin(), some->list->end());
        else if (!some->isNull())
            items.push_back(*some);
    }
    return Yaml::ofList(std::move(items));
}

/// For grants, each value becomes a list, and a key with `+` adds to the earlier one.
Yaml mergedMaps(const Yaml& earlier, const Yaml& later, bool isGrants) {
    std::vector<YamlEntry> entries(earlier.entries().begin(), earlier.entries().end());
    for (YamlEntry entry : later.entries()) {
        if (isGrants) {
            const bool adds = entry.key.starts_with('+');
            entry.key.erase(0, adds ? 1 : 0);
            entry.value = concatenated(adds ? earlier[entry.key] : Yaml(), entry.value);
        }
        const auto same = std::ranges::find(entries, entry.key, &YamlEntry::key);
        (same == entries.end() ? entries.emplace_back() : *same) = std::move(entry);
    }
    return Yaml::ofMap(std::move(entries));
}

Yaml combined(std::string_view key, const Yaml& earlier, const Yaml& later) {
    static constexpr std::array merging = {"meta", "quoting", "column_types", "docs", "contract", "grants"};
    const bool adds = key == "tags" || key == "packages" || isHookKey(key);
    const bool merges = (later.isMap() || later.isNull()) && std::ranges::find(merging, key) != merging.end();
    if (!adds && !merges)
        return later;
    Yaml result = adds ? concatenated(earlier, later) : mergedMaps(earlier, later, key == "grants");
    result.place = later.place;
    result.style = later.style;
    return result;
}

} // namespace

const ConfigLevel& ConfigLevel::operator[](std::string_view folder) const {
    static const ConfigLevel empty;
    const auto found = folders.find(folder);
    return found == folders.end() ? empty : found->second;
}

ConfigLevel configLevelOf(const Yaml& map) {
    ConfigLevel level;
    for (const YamlEntry& entry : map.entries()) {
        // Without `+`, a map is a folder, and so is a name with nothing under it.
        if (entry.key.starts_with('+') || !(entry.value.isMap() || entry.value.isNull()))
            level.configs.push_back(entry);
        else if (entry.value.isMap())
            level.folders.emplace(entry.key, configLevelOf(entry.value));
    }
    return level;
}

void Settings::apply(Setting setting) {
    setting.key = settingKey(setting.key);
    if (setting.key == "meta") {
        for (const YamlEntry& entry : setting.value.entries()) {
            Setting inner{"meta." + entry.key, entry.value, setting.layer, setting.file, entry.keyPlace};
            if (setting.isComputed()) {
                inner.value.style = YamlStyle::Computed;
                inner.value.place = setting.value.place;
                inner.keyPlace = setting.keyPlace;
            }
            put(std::move(inner));
        }
    }
    setting.value = combined(setting.key, (*this)[setting.key], setting.value);
    put(std::move(setting));
}

void Settings::put(Setting setting) {
    const auto same = std::ranges::find(m_settings, setting.key, &Setting::key);
    if (same == m_settings.end())
        m_settings.push_back(std::move(setting));
    else
        *same = std::move(setting);
}

void Settings::applyAll(const Yaml& map, ConfigLayer layer, const std::string& file) {
    for (const YamlEntry& entry : map.entries())
        apply({entry.key, entry.value, layer, file, entry.keyPlace});
}

void Settings::applyPath(const ConfigLevel& section, std::span<const std::string> fqn,
                         const std::string& file) {
    for (const YamlEntry& entry : section.configs)
        apply({entry.key, entry.value, ConfigLayer::ProjectFile, file, entry.keyPlace});
    if (!fqn.empty())
        applyPath(section[fqn.front()], fqn.subspan(1), file);
}

const Setting* Settings::find(std::string_view key) const {
    const auto found = std::ranges::find(m_settings, key, &Setting::key);
    return found == m_settings.end() ? nullptr : &*found;
}

const Yaml& Settings::operator[](std::string_view key) const {
    static const Yaml unset;
    const Setting* setting = find(key);
    return setting ? setting->value : unset;
}

} // namespace daybook
