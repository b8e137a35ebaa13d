#include "jinja/python/unicode.h"

#include "base/text.h"

#include <QString>

#include <algorithm>
#include <bit>

namespace daybook::jinja {
namespace {

bool breaksLine(char32_t c) {
    return (c >= '\n' && c <= '\r') || (c >= 0x1C && c <= 0x1E) || c == 0x85 || c == 0x2028 || c == 0x2029;
}

} // namespace

bool isAscii(std::string_view text) {
    unsigned char bits = 0;
    for (const char byte : text)
        bits |= static_cast<unsigned char>(byte);
    return bits < 0x80;
}

char32_t nextCharacter(std::string_view text, std::size_t& offset) {
    const auto first = static_cast<unsigned char>(text[offset++]);
    char32_t character = first < 0x80 ? first : first & (0x7F >> std::countl_one(first));
    while (offset < text.size() && continuesCharacter(text[offset]))
        character = character << 6 | (text[offset++] & 0x3F);
    return character <= QChar::LastValidCodePoint ? character : char32_t{QChar::ReplacementCharacter};
}

std::size_t previousOffset(std::string_view text, std::size_t offset) {
    do
        --offset;
    while (offset > 0 && continuesCharacter(text[offset]));
    return offset;
}

void appendCharacter(std::string& text, char32_t character) {
    if (character < 0x80)
        text += static_cast<char>(character);
    else
        text += QString::fromUcs4(&character, 1).toStdString();
}

std::size_t characterCount(std::string_view text) {
    return text.size() - std::ranges::count_if(text, continuesCharacter);
}

std::size_t offsetOfCharacter(std::string_view text, std::size_t index) {
    if (isAscii(text.substr(0, index + 1)))
        return std::min(index, text.size());
    std::size_t offset = 0;
    for (; index > 0 && offset < text.size(); --index)
        nextCharacter(text, offset);
    return offset;
}

std::vector<std::string_view> characters(std::string_view text) {
    std::vector<std::string_view> result;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        nextCharacter(text, offset);
        result.push_back(text.substr(start, offset - start));
    }
    return result;
}

bool isShownAsItself(char32_t character) {
    return character == ' ' || (QChar::isPrint(character) && !QChar::isSpace(character));
}

bool isSpace(char32_t character) {
    return QChar::isSpace(character) || (character >= 0x1C && character <= 0x1F);
}

std::string_view stripLeft(std::string_view text) {
    std::size_t start = 0;
    for (std::size_t next = 0; next < text.size() && isSpace(nextCharacter(text, next));)
        start = next;
    return text.substr(start);
}

std::string_view stripRight(std::string_view text) {
    while (!text.empty()) {
        const std::size_t last = previousOffset(text, text.size());
        if (std::size_t offset = last; !isSpace(nextCharacter(text, offset)))
            break;
        text = text.substr(0, last);
    }
    return text;
}

std::string upperCase(std::string_view text) {
    return isAscii(text) ? toUpper(text) : QString::fromUtf8(text).toUpper().toStdString();
}

std::string lowerCase(std::string_view text) {
    return isAscii(text) ? toLower(text) : QString::fromUtf8(text).toLower().toStdString();
}

std::string capitalized(std::string_view text) {
    const std::size_t second = offsetOfCharacter(text, 1);
    return upperCase(text.substr(0, second)) + lowerCase(text.substr(second));
}

std::vector<std::string_view> splitLines(std::string_view text, bool keepEnds) {
    std::vector<std::string_view> lines;
    std::size_t start = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t end = offset;
        if (!breaksLine(nextCharacter(text, offset)))
            continue;
        if (text.substr(end, 2) == "\r\n")
            offset = end + 2;
        lines.push_back(text.substr(start, (keepEnds ? offset : end) - start));
        start = offset;
    }
    if (start < text.size())
        lines.push_back(text.substr(start));
    return lines;
}

} // namespace daybook::jinja
