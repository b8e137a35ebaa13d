#pragma once

#include "jinja/render.h"

namespace daybook {

/// `adapter.dispatch`: the form of a macro for the target's warehouse, from the first package that has one.
Result<jinja::Value> dispatchCall(jinja::Render& render, const jinja::Arguments& arguments);

} // namespace daybook
