#pragma once

#include "compile/manifest.h"

#include <functional>

namespace daybook {

using NodeTest = std::function<bool(const Node&)>;

/// What a selector such as `tag:daily`, less its `+` and `@`, asks of a node. Without a method it is a path,
/// a file's name or a node's name, by its looks.
Result<NodeTest> selectorMethod(const Manifest& manifest, std::string_view selector);

Result<NodeTest> resourceTypeTest(std::string_view type);

} // namespace daybook
