#include "base/text.h"

#include <QCryptographicHash>
#include <QLocale>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace daybook {
namespace {

char lowerAscii(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

char upperAscii(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

} // namespace

std::string toLower(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), lowerAscii);
    return result;
}

std::string toUpper(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), upperAscii);
    return result;
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lowerAscii, lowerAscii);
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && isBlank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isBlank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
    return join(split(text, from), to);
}

std::string inQuotes(std::string_view text, char quote) {
    return quote + replaceAll(text, {&quote, 1}, std::string(2, quote)) + quote;
}

std::string_view cutToBytes(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && continuesCharacter(text[bytes]))
        --bytes;
    return text.substr(0, bytes);
}

std::string withUnixLineEnds(std::string text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos)
        return text;
    for (std::size_t i = kept; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
    return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    while (!separator.empty()) {
        const std::size_t at = text.find(separator);
        if (at == std::string_view::npos)
            break;
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + separator.size());
    }
    parts.push_back(text);
    return parts;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

std::string counted(std::int64_t count, std::string_view noun, std::string_view plural) {
    static const QLocale english(QLocale::English);
    const std::string number = english.toString(static_cast<qlonglong>(count)).toStdString();
    if (count == 1)
        return fmt::format("{} {}", number, noun);
    return plural.empty() ? fmt::format("{} {}s", number, noun) : fmt::format("{} {}", number, plural);
}

std::string digest(std::string_view text) {
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha1)
        .left(8)
        .toHex()
        .toStdString();
}

std::string md5Hex(std::string_view text) {
    return QCryptographicHash::hash(text, QCryptographicHash::Md5).toHex().toStdString();
}

} // namespace daybook
