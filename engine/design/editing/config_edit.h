#pragma once

#include "compile/config_calls.h"
#include "project/yaml.h"

/// Edits the arguments of `config()` in a model's text.
namespace daybook::design {

/// Adds the argument, and a call for it, if need be. Refuses to overwrite what is computed.
Result<std::string> setConfigArgument(std::string source, const KeyPath& path, const Yaml& value);

/// Removes a dict with its last key.
Result<std::string> removeConfigArgument(std::string source, KeyPath path);

std::string jinjaLiteral(const Yaml& value);

} // namespace daybook::design
