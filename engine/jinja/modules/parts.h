#pragma once

#include "jinja/python/builtin.h"

namespace daybook::jinja {

Value datetimeModule();
Value pytzModule();
Value reModule();
Value itertoolsModule();

/// A Python class: calling it makes an instance, and its attributes are its class methods.
Value classValue(Builtin constructor, Dict attributes = {});

/// The method of that name, bound to the object. Missing if there is none.
Value boundMethod(Object& self, std::span<const Builtin> methods, std::string_view name);

} // namespace daybook::jinja
