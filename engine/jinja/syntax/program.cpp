#include "jinja/syntax/program.h"

#include "base/text.h"

#include <algorithm>

namespace daybook::jinja {

Program::Program(std::string_view text, Origin start)
    : source(withUnixLineEnds(std::string(text))), origin(std::move(start)), lineStarts{0} {
    if (source.ends_with('\n'))
        source.pop_back();
    for (std::size_t end = source.find('\n'); end != std::string::npos; end = source.find('\n', end + 1))
        lineStarts.push_back(static_cast<std::uint32_t>(end + 1));
}

Span Program::spanOf(std::string_view text) const {
    const auto offset = static_cast<std::uint32_t>(text.data() - source.data());
    const auto line = std::ranges::upper_bound(lineStarts, offset) - lineStarts.begin() - 1;
    return {.line = origin.line + static_cast<int>(line),
            .column = static_cast<int>(offset - lineStarts[line]) + (line == 0 ? origin.column : 1),
            .length = static_cast<int>(text.size())};
}

} // namespace daybook::jinja
