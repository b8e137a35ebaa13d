#pragma once

#include "project/yaml.h"

/// Reads and edits the arguments of `config()` in a model's text.
namespace daybook::design {

/// An argument's name, and then keys within the dicts that it is given.
using KeyPath = std::vector<std::string>;

struct ConfigArgument {
    Span span; ///< Of its value, or of the expression that it comes out of.
    std::string written;
    /// Not a literal, or set under a condition or more than once.
    bool computed = false;
};

std::optional<ConfigArgument> findConfigArgument(std::string_view source, const KeyPath& path);

/// Adds the argument, and a call for it, if need be. Refuses to overwrite what is computed.
Result<std::string> setConfigArgument(std::string source, const KeyPath& path, const Yaml& value);

/// Removes a dict with its last key.
Result<std::string> removeConfigArgument(std::string source, KeyPath path);

std::string jinjaLiteral(const Yaml& value);

} // namespace daybook::design
