#pragma once

#include "design/editing/setting_fields.h"
#include "design/editing/text_change.h"
#include "design/editing/yaml_edit.h"

namespace daybook::design {

/// What one field holds for a node, and where that is written.
struct SettingState {
    const SettingField* field = nullptr;
    std::string text; ///< Empty where it is not set.
    std::string file;
    Span span;
    bool computed = false;
};

/// The fields that bear on the node as it is now configured, and any others that are set.
std::vector<SettingState> describeSettings(const Node& node);

/// Changes the value where it is written, or removes it given null. One that is not yet set goes in a model's
/// `config()`, or else in the node's YAML.
Edit changeSetting(std::shared_ptr<const Manifest> manifest, NodeIndex node, const SettingField& field,
                   Yaml value);

/// Sets a config in the node's YAML, making a file beside the node's if it has none.
Edit setInProperties(const Node& node, std::string_view key, Yaml value);

/// Where the node's entry is, or would be, in a properties file.
YamlPath propertiesPath(const Node& node);

/// What a new properties file starts with.
inline constexpr std::string_view propertiesHeader = "version: 2\n\n";

} // namespace daybook::design
