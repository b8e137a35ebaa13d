#pragma once

#include "project/yaml.h"

namespace daybook {

/// A new document in block style, for `toyaml`. It is never used to rewrite a user's file.
std::string yamlText(const Yaml& value, bool sortKeys);

} // namespace daybook
