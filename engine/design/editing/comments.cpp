#include "design/editing/comments.h"

#include "base/text.h"
#include "jinja/template.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::design {
namespace {

std::optional<std::string_view> uncommented(std::string_view code, bool yaml) {
    const std::string_view marker = yaml ? "#" : "--";
    if (code.starts_with(marker))
        code.remove_prefix(marker.size());
    else if (!yaml && code.size() >= 4 && code.starts_with("{#") && code.find("#}", 2) == code.size() - 2)
        code = code.substr(2, code.size() - (code.ends_with(" #}") ? 5 : 4));
    else
        return std::nullopt;
    return code.substr(code.starts_with(' ') ? 1 : 0);
}

} // namespace

std::string toggleComment(std::string_view text, bool yaml) {
    const auto lines = split(text, "\n");
    std::size_t indent = std::string_view::npos;
    bool commented = true;
    for (const std::string_view line : lines) {
        if (trim(line).empty())
            continue;
        indent = std::min(indent, line.find_first_not_of(" \t"));
        commented = commented && uncommented(trim(line), yaml);
    }
    return joinMapped(lines, "\n", [&](std::string_view line) {
        if (trim(line).empty())
            return std::string(line);
        const std::size_t begin = commented ? line.find_first_not_of(" \t") : indent;
        const std::size_t end = line.find_last_not_of(" \t\r") + 1;
        const std::string_view code = line.substr(begin, end - begin);
        // Jinja's comments do not nest.
        const bool asJinja = !yaml && jinja::hasJinja(code) && code.find("#}") == std::string_view::npos;
        const std::string toggled = commented ? std::string(*uncommented(code, yaml))
                                    : asJinja ? fmt::format("{{# {} #}}", code)
                                              : fmt::format("{} {}", yaml ? "#" : "--", code);
        return fmt::format("{}{}{}", line.substr(0, begin), toggled, line.substr(end));
    });
}

} // namespace daybook::design
