#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Text in the engine is UTF-8 in a std::string. The case functions here touch ASCII only, as SQL's do.
namespace daybook {

inline bool isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Whether the byte is one after the first of a character.
inline bool continuesCharacter(char byte) {
    return (byte & 0xC0) == 0x80;
}

std::string toLower(std::string_view text);
std::string toUpper(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
/// Between two of the quote, with each one inside doubled.
std::string inQuotes(std::string_view text, char quote);
/// As many whole characters from the start as fit in the bytes.
std::string_view cutToBytes(std::string_view text, std::size_t bytes);
/// With each CRLF and each lone CR as LF.
std::string withUnixLineEnds(std::string text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

/// The whole text as a decimal integer.
std::optional<std::int64_t> parseInteger(std::string_view text);

/// "1 row", "1,250 rows". The plural defaults to the noun with an s.
std::string counted(std::int64_t count, std::string_view noun, std::string_view plural = {});

/// Sixteen hex digits that are the same on every run and machine.
std::string digest(std::string_view text);

std::string md5Hex(std::string_view text);

/// The text of each item, separated.
template <class Range, class Show>
std::string joinMapped(const Range& items, std::string_view separator, Show show) {
    std::string text;
    bool first = true;
    for (const auto& item : items) {
        if (!first)
            text += separator;
        first = false;
        text += show(item);
    }
    return text;
}

template <class Range>
std::string join(const Range& items, std::string_view separator) {
    return joinMapped(items, separator, [](std::string_view item) { return item; });
}

} // namespace daybook
