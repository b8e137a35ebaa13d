#pragma once

#include <string>

namespace daybook::jinja {

/// Python's repr of a float: the shortest text that reads back as the same number.
std::string floatText(double number);

} // namespace daybook::jinja
