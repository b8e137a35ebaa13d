#pragma once

#include <string>

namespace daybook::jinja {

/// A template that sets some variables, and then works on them with random tags, operators, filters and
/// methods. Most of them are well typed. The same seed gives the same template everywhere.
std::string randomTemplate(unsigned seed);

} // namespace daybook::jinja
