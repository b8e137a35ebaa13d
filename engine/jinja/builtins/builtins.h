#pragma once

#include "jinja/python/builtin.h"

/// What Jinja2 and dbt's environment give every template.
namespace daybook::jinja {

const BuiltinTable& filters();
const BuiltinTable& tests();
const Dict& globals();

std::span<const Builtin> valueFilters();
std::span<const Builtin> textFilters();
std::span<const Builtin> htmlFilters();
std::span<const Builtin> sequenceFilters();

} // namespace daybook::jinja
