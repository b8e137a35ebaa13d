#pragma once

#include "jinja/value.h"

namespace daybook {

/// `config`: a call notes the node's configs while it is parsed, and `config.get` and its kin read them.
jinja::Value configObject();

} // namespace daybook
