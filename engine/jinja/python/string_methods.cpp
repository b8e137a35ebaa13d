#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/python/formatting.h"
#include "jinja/python/methods.h"
#include "jinja/python/text_builder.h"
#include "jinja/python/unicode.h"

#include <QChar>

#include <algorithm>

namespace daybook::jinja {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view textIn(const Call& call) {
    return call.self.asString();
}

std::size_t findLast(std::string_view text, std::string_view part) {
    const std::size_t at = text.rfind(part);
    Budget::spendOnText((text.size() - (at == nowhere ? 0 : at)) * (part.size() / 64));
    return at;
}

/// The part of the text between the optional `start` and `end` of a search; nullopt if they cross.
std::optional<std::string_view> searched(std::string_view text, const Value& start, const Value& end) {
    if (start.isNull() && end.isNull())
        return text;
    const auto size = static_cast<std::int64_t>(characterCount(text));
    const auto place = [&](const Value& bound, std::int64_t open) {
        const std::int64_t index = bound.isNull() ? open : integerOf(bound);
        return index < 0 ? std::max<std::int64_t>(index + size, 0) : index;
    };
    const std::int64_t from = place(start, 0);
    const std::int64_t to = std::min(place(end, size), size);
    if (from > to)
        return std::nullopt;
    return text.substr(0, offsetOfCharacter(text, to)).substr(offsetOfCharacter(text, from));
}

Value findMethodResult(const Call& call) {
    const auto [part, start, end] = call.bind({"sub", "start", "end"}, 1);
    const std::string_view text = textIn(call);
    const auto range = searched(text, start, end);
    const std::size_t at = !range                       ? nowhere
                           : call.name.starts_with('r') ? findLast(*range, textOf(part))
                                                        : findText(*range, textOf(part));
    if (at != nowhere)
        return characterCount(text.substr(0, range->data() - text.data() + at));
    if (call.name.ends_with("index"))
        raise("{} is not in the string", part.repr());
    return -1;
}

Value countOccurrences(const Call& call) {
    const auto [part, start, end] = call.bind({"sub", "start", "end"}, 1);
    const auto range = searched(textIn(call), start, end);
    const std::string_view wanted = textOf(part);
    if (!range || wanted.empty())
        return range ? characterCount(*range) + 1 : 0;
    std::int64_t count = 0;
    for (std::size_t at = findText(*range, wanted); at != nowhere;
         at = findText(*range, wanted, at + wanted.size()))
        ++count;
    return count;
}

Value hasAffix(const Call& call) {
    const auto [affix, start, end] = call.bind({"affix", "start", "end"}, 1);
    const auto range = searched(textIn(call), start, end);
    return std::ranges::any_of(affix.isTuple() ? toList(affix) : List{affix}, [&](const Value& one) {
        const std::string& wanted = textOf(one);
        return range && (call.name == "startswith" ? range->starts_with(wanted) : range->ends_with(wanted));
    });
}

/// Takes the next word off one end of a text that has no white space at that end.
std::string_view takeWord(std::string_view& text, bool fromRight) {
    std::size_t length = 0;
    while (length < text.size()) {
        const std::size_t start = fromRight ? previousOffset(text, text.size() - length) : length;
        std::size_t end = start;
        if (isSpace(nextCharacter(text, end)))
            break;
        length = fromRight ? text.size() - start : end;
    }
    const std::string_view word = fromRight ? text.substr(text.size() - length) : text.substr(0, length);
    text = fromRight ? stripRight(text.substr(0, text.size() - length)) : stripLeft(text.substr(length));
    return word;
}

Value splitText(const Call& call) {
    const auto [separator, maxSplit] = call.bind({"sep", "maxsplit"});
    const bool fromRight = call.name == "rsplit";
    std::int64_t splits = integerOf(orDefault(maxSplit, -1));
    std::string_view rest = textIn(call);
    List parts;
    const auto add = [&](std::string_view part) {
        Budget::spend(1);
        parts.push_back(partOf(call.self, part));
    };
    if (separator.isNone() || separator.isMissing()) {
        for (rest = fromRight ? stripRight(rest) : stripLeft(rest); !rest.empty() && splits != 0;
             splits -= splits > 0)
            add(takeWord(rest, fromRight));
        if (!rest.empty())
            add(rest);
    } else {
        const std::string_view by = textOf(separator);
        if (by.empty())
            raise("{}() cannot split at an empty separator", call.name);
        for (; splits != 0; splits -= splits > 0) {
            const std::size_t at = fromRight ? findLast(rest, by) : findText(rest, by);
            if (at == nowhere)
                break;
            add(fromRight ? rest.substr(at + by.size()) : rest.substr(0, at));
            rest = fromRight ? rest.substr(0, at) : rest.substr(at + by.size());
        }
        add(rest);
    }
    if (fromRight)
        std::ranges::reverse(parts);
    return parts;
}

Value partition(const Call& call) {
    const Value separator = call.only("sep");
    const std::string_view text = textIn(call);
    const std::string_view by = textOf(separator);
    if (by.empty())
        raise("{}() cannot split at an empty separator", call.name);
    const bool fromRight = call.name == "rpartition";
    const std::size_t at = fromRight ? findLast(text, by) : findText(text, by);
    if (at == nowhere)
        return Value::tuple(fromRight ? List{"", "", call.self} : List{call.self, "", ""});
    return Value::tuple(
        {partOf(call.self, text.substr(0, at)), separator, partOf(call.self, text.substr(at + by.size()))});
}

Value linesOf(const Call& call) {
    Budget::spend(std::ranges::count(textIn(call), '\n'));
    List lines;
    for (const std::string_view line : splitLines(textIn(call), call.bind({"keepends"})[0].truthy())) {
        Budget::spend(1);
        lines.push_back(partOf(call.self, line));
    }
    return lines;
}

std::int64_t shortfall(const Value& text, std::int64_t width) {
    return width > lengthOf(text) ? width - lengthOf(text) : 0;
}

Value padded(const Value& text, std::string_view fill, std::int64_t left, std::int64_t right) {
    TextBuilder out;
    out.appendRepeated(fill, left);
    out.print(text);
    out.appendRepeated(fill, right);
    return out.toValue();
}

Value justify(const Call& call) {
    const auto [width, filler] = call.bind({"width", "fillchar"}, 1);
    const std::string fill = textOf(orDefault(filler, " "));
    if (characterCount(fill) != 1)
        raise("{}() fills with exactly one character", call.name);
    if (call.name == "center")
        return centered(call.self, integerOf(width), fill);
    const std::int64_t gap = shortfall(call.self, integerOf(width));
    return call.name == "ljust" ? padded(call.self, fill, 0, gap) : padded(call.self, fill, gap, 0);
}

Value zeroFill(const Call& call) {
    const std::string_view text = textIn(call);
    const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    TextBuilder out;
    out.append(text.substr(0, sign));
    out.appendRepeated("0", shortfall(call.self, integerOf(call.only("width"))));
    out.append(text.substr(sign));
    return out.toValue();
}

Value expandTabs(const Call& call) {
    const std::int64_t size = integerOf(orDefault(call.bind({"tabsize"})[0], 8));
    const std::string_view text = textIn(call);
    TextBuilder out;
    std::int64_t column = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const char32_t c = nextCharacter(text, offset);
        if (c == '\t')
            out.appendRepeated(" ", size > 0 ? size - column % size : 0);
        else
            out.append(text.substr(start, offset - start));
        column = c == '\t' || c == '\n' || c == '\r' ? 0 : column + 1;
    }
    return out.toValue();
}

Value recase(const Call& call) {
    const std::string_view text = textIn(call);
    Budget::spend(text.size() / 4);
    std::string out;
    bool inWord = false;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const char32_t c = nextCharacter(text, offset);
        const std::string_view character = text.substr(start, offset - start);
        const bool lower = call.name == "title" ? inWord : QChar::isUpper(c);
        out += lower ? lowerCase(character) : upperCase(character);
        inWord = QChar::isUpper(c) || QChar::isLower(c) || QChar::isTitleCase(c);
    }
    return out;
}

Value withoutAffix(const Call& call) {
    const std::string affix = textOf(call.only("affix"));
    std::string_view text = textIn(call);
    if (call.name == "removeprefix" && text.starts_with(affix))
        text.remove_prefix(affix.size());
    if (call.name == "removesuffix" && text.ends_with(affix))
        text.remove_suffix(affix.size());
    return partOf(call.self, text);
}

Value stripEnds(const Call& call) {
    return stripped(call.self, call.bind({"chars"})[0], call.name != "rstrip", call.name != "lstrip");
}

Value joinStrings(const Call& call) {
    const List items = toList(call.only("iterable"));
    std::ranges::for_each(items, textOf);
    return joined(items, textIn(call));
}

Value replaceText(const Call& call) {
    const auto [from, to, count] = call.bind({"old", "new", "count"}, 2);
    textOf(to);
    return replaced(call.self, textOf(from), to, integerOf(orDefault(count, -1)));
}

Value formatFromMapping(const Call& call) {
    Arguments arguments;
    for (const auto& [key, value] : toDict(call.only("mapping")))
        arguments.keywords.emplace_back(key.str(), value);
    return formatBraces(call.self, arguments);
}

Value translate(const Call& call) {
    const Dict table = toDict(call.only("table"));
    const std::string_view text = textIn(call);
    TextBuilder out;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const Value* to = table.find(static_cast<std::int64_t>(nextCharacter(text, offset)));
        if (!to)
            out.append(text.substr(start, offset - start));
        else if (!to->isNone())
            out.append(to->isInteger() ? formatValue(*to, "c") : textOf(*to));
    }
    return out.toValue();
}

Value makeTranslation(const Call& call) {
    const auto [from, to, dropped] = call.bind({"x", "y", "z"}, 1);
    const auto code = [](const Value& character) -> Value {
        if (character.isInteger())
            return character;
        if (characterCount(textOf(character)) != 1)
            raise("maketrans() maps single characters");
        std::size_t offset = 0;
        return static_cast<std::int64_t>(nextCharacter(character.asString(), offset));
    };
    const List keys = toList(from);
    const List values = toList(to);
    if (!to.isMissing() && keys.size() != values.size())
        raise("maketrans() needs two strings of the same length");
    Dict table;
    for (std::size_t i = 0; i < keys.size(); ++i)
        table.set(code(keys[i]), to.isMissing() ? getItem(from, keys[i]) : code(values[i]));
    for (const Value& character : toList(dropped))
        table.set(code(character), nullptr);
    return table;
}

constexpr Builtin stringMethodList[] = {
    {"capitalize", [](const Call& call) -> Value { return capitalized(textIn(call)); }},
    {"casefold", [](const Call& call) -> Value { return lowerCase(upperCase(textIn(call))); }},
    {"center", justify},
    {"count", countOccurrences},
    {"endswith", hasAffix},
    {"expandtabs", expandTabs},
    {"find", findMethodResult},
    {"format", [](const Call& call) { return formatBraces(call.self, call.arguments); }},
    {"format_map", formatFromMapping},
    {"index", findMethodResult},
    {"join", joinStrings},
    {"ljust", justify},
    {"lower", [](const Call& call) -> Value { return lowerCase(textIn(call)); }},
    {"lstrip", stripEnds},
    {"maketrans", makeTranslation},
    {"partition", partition},
    {"removeprefix", withoutAffix},
    {"removesuffix", withoutAffix},
    {"replace", replaceText},
    {"rfind", findMethodResult},
    {"rindex", findMethodResult},
    {"rjust", justify},
    {"rpartition", partition},
    {"rsplit", splitText},
    {"rstrip", stripEnds},
    {"split", splitText},
    {"splitlines", linesOf},
    {"startswith", hasAffix},
    {"strip", stripEnds},
    {"swapcase", recase},
    {"title", recase},
    {"translate", translate},
    {"upper", [](const Call& call) -> Value { return upperCase(textIn(call)); }},
    {"zfill", zeroFill},
};

} // namespace

std::span<const Builtin> stringMethods() {
    return stringMethodList;
}

std::size_t findText(std::string_view text, std::string_view part, std::size_t from) {
    if (part.size() < 64 || from > text.size())
        return text.find(part, from);
    // A plain search for a long part can take the product of the two lengths.
    Budget::spend(part.size() / 8);
    const auto found =
        std::search(text.begin() + from, text.end(), std::boyer_moore_searcher(part.begin(), part.end()));
    return found == text.end() ? nowhere : static_cast<std::size_t>(found - text.begin());
}

Value replaced(const Value& text, std::string_view from, const Value& to, std::int64_t limit) {
    std::string_view rest = text.asString();
    TextBuilder out;
    for (bool first = true; limit != 0; limit -= limit > 0, first = false) {
        const std::size_t at = !from.empty()  ? findText(rest, from)
                               : first        ? 0
                               : rest.empty() ? nowhere
                                              : offsetOfCharacter(rest, 1);
        if (at == nowhere)
            break;
        Budget::spend(1);
        out.appendPart(text, rest.substr(0, at));
        out.print(to);
        rest.remove_prefix(at + from.size());
    }
    out.appendPart(text, rest);
    return out.toValue();
}

Value stripped(const Value& text, const Value& unwanted, bool left, bool right) {
    std::string_view rest = text.asString();
    if (unwanted.isNone() || unwanted.isMissing()) {
        rest = left ? stripLeft(rest) : rest;
        return partOf(text, right ? stripRight(rest) : rest);
    }
    const std::string_view set = textOf(unwanted);
    const auto isUnwanted = [&](std::string_view character) {
        Budget::spend(1 + set.size() / 256);
        return set.find(character) != nowhere;
    };
    while (left && !rest.empty() && isUnwanted(rest.substr(0, offsetOfCharacter(rest, 1))))
        rest.remove_prefix(offsetOfCharacter(rest, 1));
    while (right && !rest.empty() && isUnwanted(rest.substr(previousOffset(rest, rest.size()))))
        rest = rest.substr(0, previousOffset(rest, rest.size()));
    return partOf(text, rest);
}

Value centered(const Value& text, std::int64_t width, std::string_view fill) {
    const std::int64_t gap = shortfall(text, width);
    const std::int64_t left = gap / 2 + (gap & width & 1);
    return padded(text, fill, left, gap - left);
}

Value joined(const List& items, std::string_view separator) {
    TextBuilder out;
    for (const Value& item : items) {
        if (&item != items.data())
            out.append(separator);
        out.print(item);
    }
    return out.toValue();
}

} // namespace daybook::jinja
