#pragma once

#include "base/text.h"

namespace daybook::jinja {

/// Gives each line of the output the source line of the first thing on it that is not white space.
class LineMap {
public:
    /// Literal text moves down the source as it goes; a printed value stays on its line.
    void add(std::string_view text, int line, bool literal) {
        while (true) {
            const std::size_t end = text.find('\n');
            if (!m_settled) {
                m_lines.back() = line;
                m_settled = !trim(text.substr(0, end)).empty();
            }
            if (end == std::string_view::npos)
                return;
            text.remove_prefix(end + 1);
            line += literal ? 1 : 0;
            m_lines.push_back(line);
            m_settled = false;
        }
    }

    std::vector<int> take() { return std::move(m_lines); }

private:
    std::vector<int> m_lines{0};
    bool m_settled = false;
};

} // namespace daybook::jinja
