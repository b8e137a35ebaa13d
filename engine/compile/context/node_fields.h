#pragma once

#include "compile/manifest.h"

/// The fields of a node in the shapes that dbt gives them. There is no manifest while the project is parsed.
namespace daybook {

jinja::Value dictOrEmpty(const Yaml& map);
jinja::Dict configDict(const Node& node);
jinja::Value columnsValue(const Node& node);
jinja::Value referencesValue(const Node& node, bool sources);
jinja::Value dependsOnValue(const Node& node, const Manifest* manifest);
jinja::Value versionValue(const std::string& version);
jinja::Value testMetadata(const Node& node);
/// What dbt has for a property that the YAML leaves out.
jinja::Value absentProperty(const Node& node, std::string_view name);
jinja::Value attachedNode(const Node& node, const Manifest* manifest);

} // namespace daybook
