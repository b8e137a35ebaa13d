#pragma once

#include "project/yaml.h"

/// Small edits of YAML text that leave its comments, quotes and layout alone.
namespace daybook::design {

/// A map's key, or the item of a list that has this `name`.
struct YamlStep {
    std::string name;
    bool item = false;
};
using YamlPath = std::vector<YamlStep>;

inline YamlStep itemNamed(std::string name) {
    return {std::move(name), true};
}

YamlPath operator+(YamlPath path, const YamlPath& rest);

const Yaml* findYaml(const Yaml& root, const YamlPath& path);
/// The path of the key that is written at this place.
std::optional<YamlPath> pathOfKey(const Yaml& root, const YamlPlace& key);

/// On one line, and quoted only where it has to be.
std::string yamlLiteral(const Yaml& value);

/// Adds whatever of the path is missing. The path ends in a key. Refuses to go through an alias, whose
/// value other places share.
Result<std::string> setYamlValue(std::string text, const std::string& file, const YamlPath& path,
                                 const Yaml& value);

/// Removes a key or an item, and each key or item that this leaves empty. What is absent stays so.
Result<std::string> removeYamlValue(std::string text, const std::string& file, YamlPath path);

} // namespace daybook::design
