#pragma once

#include "base/lines.h"
#include "project/yaml.h"

#include <yaml-cpp/mark.h>

#include <algorithm>

namespace daybook {

/// yaml-cpp tells only where a value starts, anchor and tag included. This finds the rest in the text.
class YamlExtents {
public:
    explicit YamlExtents(std::string_view text) : m_text(text) {}

    char at(std::size_t offset) const { return offset < m_text.size() ? m_text[offset] : '\0'; }

    YamlPlace start(const YAML::Mark& mark) const {
        const auto offset = static_cast<std::uint32_t>(std::min<std::size_t>(mark.pos, m_text.size()));
        return {offset, offset, mark.line + 1, mark.column + 1};
    }

    YamlPlace afterProperties(YamlPlace place) const {
        while (at(place.begin) == '&' || at(place.begin) == '!')
            place = movedTo(place, nextToken(wordEnd(place.begin)));
        return place;
    }

    YamlPlace movedTo(YamlPlace place, std::size_t offset) const {
        for (; place.begin < offset; ++place.begin) {
            const bool newLine = at(place.begin) == '\n';
            place.line += newLine ? 1 : 0;
            place.column = newLine ? 1 : place.column + 1;
        }
        place.end = place.begin;
        return place;
    }

    std::size_t wordEnd(std::size_t offset) const {
        return std::min(m_text.find_first_of(" \t\r\n,]}", offset), m_text.size());
    }

    std::size_t nextToken(std::size_t offset) const {
        while (isSpace(at(offset)) || at(offset) == '#')
            offset = at(offset) == '#' ? lineEnd(m_text, offset) : offset + 1;
        return offset;
    }

    /// Nullopt where the quote is never closed.
    std::optional<std::size_t> quotedEnd(std::size_t offset) const {
        const char quote = at(offset);
        for (std::size_t i = offset + 1; i < m_text.size(); ++i) {
            if (quote == '"' ? at(i) == '\\' : at(i) == quote && at(i + 1) == quote)
                ++i;
            else if (at(i) == quote)
                return i + 1;
        }
        return std::nullopt;
    }

    /// The text of a `|` or `>` block starts on the line after its mark.
    std::size_t blockEnd(std::size_t offset, std::string_view value) const {
        return unquotedEnd(lineEnd(m_text, offset), value);
    }

    /// Without quotes, a value is its text apart from white space.
    std::size_t unquotedEnd(std::size_t offset, std::string_view value) const {
        for (const char c : value) {
            if (isSpace(c))
                continue;
            while (isSpace(at(offset)))
                ++offset;
            ++offset;
        }
        return std::min(offset, m_text.size());
    }

    std::size_t flowEnd(std::size_t lastChildEnd) const {
        std::size_t offset = nextToken(lastChildEnd);
        while (at(offset) == ',')
            offset = nextToken(offset + 1);
        return at(offset) == ']' || at(offset) == '}' ? offset + 1 : lastChildEnd;
    }

    std::string_view word(std::size_t offset) const {
        return m_text.substr(offset, wordEnd(offset) - offset);
    }

private:
    static bool isSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

    std::string_view m_text;
};

} // namespace daybook
