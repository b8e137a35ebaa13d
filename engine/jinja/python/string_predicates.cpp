#include "jinja/python/methods.h"
#include "jinja/python/unicode.h"

#include <QChar>

namespace daybook::jinja {
namespace {

template <class Predicate>
bool anyCharacter(std::string_view text, Predicate predicate) {
    for (std::size_t offset = 0; offset < text.size();)
        if (predicate(nextCharacter(text, offset)))
            return true;
    return false;
}

template <bool (*predicate)(char32_t)>
Value isAll(const Call& call) {
    const std::string& text = call.self.asString();
    return !text.empty() && !anyCharacter(text, std::not_fn(predicate));
}

bool isCapital(char32_t c) {
    return QChar::isUpper(c) || QChar::isTitleCase(c);
}

bool isSmall(char32_t c) {
    return QChar::isLower(c);
}

Value isTitled(const Call& call) {
    bool inWord = false;
    const auto breaksRule = [&](char32_t c) {
        const bool wrong = inWord ? isCapital(c) : isSmall(c);
        inWord = isCapital(c) || isSmall(c);
        return wrong;
    };
    return !anyCharacter(call.self.asString(), breaksRule) && anyCharacter(call.self.asString(), isCapital);
}

Value isIdentifier(const Call& call) {
    const std::string& text = call.self.asString();
    std::size_t start = 0;
    return !text.empty() && !QChar::isDigit(nextCharacter(text, start)) &&
           !anyCharacter(text,
                         [](char32_t c) { return c != '_' && !QChar::isLetter(c) && !QChar::isDigit(c); });
}

Value isPrintable(const Call& call) {
    return !anyCharacter(call.self.asString(), [](char32_t c) { return !isShownAsItself(c); });
}

constexpr Builtin stringPredicateList[] = {
    {"isalnum", isAll<QChar::isLetterOrNumber>},
    {"isalpha", isAll<QChar::isLetter>},
    {"isascii", [](const Call& call) -> Value { return isAscii(call.self.asString()); }},
    {"isdecimal", isAll<QChar::isDigit>},
    {"isdigit", isAll<QChar::isDigit>},
    {"isidentifier", isIdentifier},
    {"islower", [](const Call& call) -> Value { return isAllLower(call.self.asString()); }},
    {"isnumeric", isAll<QChar::isNumber>},
    {"isprintable", isPrintable},
    {"isspace", isAll<isSpace>},
    {"istitle", isTitled},
    {"isupper", [](const Call& call) -> Value { return isAllUpper(call.self.asString()); }},
};

} // namespace

std::span<const Builtin> stringPredicates() {
    return stringPredicateList;
}

bool isAllLower(std::string_view text) {
    return anyCharacter(text, isSmall) && !anyCharacter(text, isCapital);
}

bool isAllUpper(std::string_view text) {
    return anyCharacter(text, isCapital) && !anyCharacter(text, isSmall);
}

} // namespace daybook::jinja
