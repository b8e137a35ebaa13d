#pragma once

#include <string>
#include <string_view>

namespace daybook::design {

/// Comments whole lines out, or back in if all of them are comments. Lines of SQL that hold Jinja take
/// Jinja's comment, since behind `--` it would still run.
std::string toggleComment(std::string_view lines, bool yaml);

} // namespace daybook::design
