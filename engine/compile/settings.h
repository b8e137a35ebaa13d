#pragma once

#include "project/yaml.h"

#include <map>

namespace daybook {

/// Where a config is written, weakest first. A package's node is the exception: the project's own
/// dbt_project.yml beats all.
enum class ConfigLayer { ProjectFile, Properties, ConfigCall };

/// One config of a node, after precedence.
struct Setting {
    /// Without `+`. Hooks are `pre_hook` and `post_hook`. Each key of `meta` is there again, as
    /// `meta.daybook_time_zone`.
    std::string key;
    /// With the place of the strongest layer's value, where several add up, as tags do.
    Yaml value;
    ConfigLayer layer = ConfigLayer::ProjectFile;
    std::string file;
    YamlPlace keyPlace;

    /// It is not written as a literal, so a form must not overwrite it.
    bool isComputed() const { return value.style == YamlStyle::Computed; }
};

/// A map of dbt_project.yml, such as `models:`, as the configs that it sets and the folders below it.
struct ConfigLevel {
    std::vector<YamlEntry> configs;
    std::map<std::string, ConfigLevel, std::less<>> folders;

    /// Empty where there is no such folder.
    const ConfigLevel& operator[](std::string_view folder) const;
};

ConfigLevel configLevelOf(const Yaml& map);

/// A node's configs, known to dbt or not. Those of a `config()` call have only the call's line and column,
/// and count as computed: `findConfigArgument` tells more.
class Settings {
public:
    /// Lays a value over those so far, as dbt does: tags and hooks add up, and maps such as meta merge.
    void apply(Setting setting);
    /// Each key of a `config:` map.
    void applyAll(const Yaml& map, ConfigLayer layer, const std::string& file);
    /// Each level of a section of dbt_project.yml, such as `models:`, on the way to the node.
    void applyPath(const ConfigLevel& section, std::span<const std::string> fqn, const std::string& file);

    const Setting* find(std::string_view key) const;
    /// Null if it is not set.
    const Yaml& operator[](std::string_view key) const;
    const std::vector<Setting>& all() const { return m_settings; }

private:
    void put(Setting setting);

    std::vector<Setting> m_settings;
};

} // namespace daybook
