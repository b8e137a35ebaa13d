#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Python counts, slices and classifies text by code point. Ours is UTF-8.
namespace daybook::jinja {

bool isAscii(std::string_view text);

/// The code point at `offset`, which moves past it.
char32_t nextCharacter(std::string_view text, std::size_t& offset);
/// The start of the code point that ends at `offset`.
std::size_t previousOffset(std::string_view text, std::size_t offset);
void appendCharacter(std::string& text, char32_t character);

std::size_t characterCount(std::string_view text);
/// Where the code point of that number starts, or the text's size if there are fewer.
std::size_t offsetOfCharacter(std::string_view text, std::size_t index);
std::vector<std::string_view> characters(std::string_view text);

/// Python's isprintable: repr() does not escape it.
bool isShownAsItself(char32_t character);
bool isSpace(char32_t character);
std::string_view stripLeft(std::string_view text);
std::string_view stripRight(std::string_view text);
inline std::string_view strip(std::string_view text) {
    return stripRight(stripLeft(text));
}

std::string upperCase(std::string_view text);
std::string lowerCase(std::string_view text);
std::string capitalized(std::string_view text);

/// Python's splitlines.
std::vector<std::string_view> splitLines(std::string_view text, bool keepEnds = false);

} // namespace daybook::jinja
