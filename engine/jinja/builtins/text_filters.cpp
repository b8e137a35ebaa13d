#include "jinja/builtins/builtins.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/budget.h"
#include "jinja/python/formatting.h"
#include "jinja/python/methods.h"
#include "jinja/python/text_builder.h"
#include "jinja/python/unicode.h"

#include <QChar>

namespace daybook::jinja {
namespace {

Value formatFilter(const Call& call) {
    const Arguments& arguments = call.arguments;
    if (!arguments.positional.empty() && !arguments.keywords.empty())
        raise("format takes values with names or without, but not both");
    return formatPercent(stringOf(call.self),
                         arguments.keywords.empty() ? Value::tuple(arguments.positional) : toDict(arguments));
}

Value replaceFilter(const Call& call) {
    const auto [from, to, count] = call.bind({"old", "new", "count"}, 2);
    return replaced(stringOf(call.self), from.str(), stringOf(to), count.isNull() ? -1 : integerOf(count));
}

Value indentFilter(const Call& call) {
    const auto [width, first, blank] = call.bind({"width", "first", "blank"});
    const Value margin =
        width.isString() ? width : calculate(Operator::Multiply, " ", integerOf(orDefault(width, 4)));
    const Value text = calculate(Operator::Add, call.self, "\n");
    textOf(text);
    TextBuilder out;
    bool atStart = true;
    for (const std::string_view line : splitLines(text.asString())) {
        Budget::spend(1);
        if (!atStart)
            out.append("\n");
        if (atStart ? first.truthy() : !line.empty() || blank.truthy())
            out.print(margin);
        out.appendPart(text, line);
        atStart = false;
    }
    return out.toValue();
}

Value titleFilter(const Call& call) {
    const std::string text = call.self.str();
    std::string out;
    std::size_t wordStart = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t c = nextCharacter(text, offset);
        if (offset == text.size() || isSpace(c) ||
            std::u32string_view(U"-({[<").find(c) != std::u32string_view::npos) {
            Budget::spend(1);
            out += capitalized(std::string_view(text).substr(wordStart, offset - wordStart));
            wordStart = offset;
        }
    }
    return out;
}

Value truncateFilter(const Call& call) {
    const auto [limit, killWords, ending, leeway] = call.bind({"length", "killwords", "end", "leeway"});
    const std::int64_t length = integerOf(orDefault(limit, 255));
    const Value end = orDefault(ending, "...");
    if (length < lengthOf(end))
        raise("truncate needs a length of at least {}", lengthOf(end));
    if (lengthOf(call.self) - length <= (leeway.isNull() ? 5 : integerOf(leeway)))
        return call.self;
    const std::string_view text = textOf(call.self);
    const std::string_view kept = text.substr(0, offsetOfCharacter(text, length - lengthOf(end)));
    return std::string(killWords.truthy() ? kept : kept.substr(0, kept.rfind(' '))) + textOf(end);
}

Value wordCountFilter(const Call& call) {
    const std::string text = call.self.str();
    std::int64_t words = 0;
    bool inWord = false;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t c = nextCharacter(text, offset);
        const bool wasInWord = std::exchange(inWord, c == '_' || QChar::isLetterOrNumber(c));
        words += inWord && !wasInWord ? 1 : 0;
    }
    return words;
}

/// Python's textwrap, for one paragraph.
class Wrapper {
public:
    Wrapper(std::size_t width, bool breakLongWords, bool breakOnHyphens)
        : m_width(width), m_breakLongWords(breakLongWords), m_breakOnHyphens(breakOnHyphens) {}

    List wrap(std::string_view rest) const {
        List lines;
        while (!rest.empty()) {
            if (!lines.empty())
                rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
            const Line line = firstLine(rest);
            if (!line.shown.empty())
                lines.emplace_back(line.shown);
            rest.remove_prefix(line.length);
        }
        return lines;
    }

private:
    struct Line {
        std::size_t length = 0;
        std::string_view shown;
    };

    /// A run of blanks, or a word up to where it may be broken.
    std::size_t chunkLength(std::string_view text) const {
        const auto isLetter = [&](std::size_t i) {
            return i < text.size() && QChar::isLetter(static_cast<uchar>(text[i]));
        };
        const auto isBlank = [&](std::size_t i) { return text[i] == ' ' || text[i] == '\t'; };
        std::size_t end = 1;
        for (; end < text.size() && isBlank(end) == isBlank(0); ++end)
            if (m_breakOnHyphens && end >= 3 && text[end - 1] == '-' && isLetter(end - 2) &&
                isLetter(end - 3) && isLetter(end) && isLetter(end + 1))
                break;
        Budget::spend(1 + end / 32);
        return end;
    }

    /// The part of a chunk, too long for any line, that goes into the room that is left.
    std::string_view headOf(std::string_view chunk, std::size_t room) const {
        const std::string_view part = chunk.substr(0, offsetOfCharacter(chunk, room));
        const std::size_t hyphen = m_breakOnHyphens ? part.rfind('-') : std::string_view::npos;
        return hyphen != std::string_view::npos && part.find_first_not_of('-') < hyphen
                   ? part.substr(0, hyphen + 1)
                   : part;
    }

    /// Only a last chunk of blanks is dropped. As in textwrap, those before an empty head stay.
    Line firstLine(std::string_view text) const {
        std::size_t length = 0;
        std::string_view last;
        for (std::size_t room = m_width; length < text.size();) {
            const std::string_view chunk = text.substr(length, chunkLength(text.substr(length)));
            const std::size_t width = characterCount(chunk);
            const bool isCut = width > m_width && m_breakLongWords;
            if (width > room && length > 0 && !isCut)
                break;
            last = isCut ? headOf(chunk, room) : chunk;
            length += last.size();
            if (width > room)
                break;
            room -= width;
        }
        return {length, text.substr(0, length - (strip(last).empty() ? last.size() : 0))};
    }

    std::size_t m_width;
    bool m_breakLongWords;
    bool m_breakOnHyphens;
};

Value wordWrapFilter(const Call& call) {
    const auto [limit, breakLongWords, separator, breakOnHyphens] =
        call.bind({"width", "break_long_words", "wrapstring", "break_on_hyphens"});
    const std::int64_t width = integerOf(orDefault(limit, 79));
    if (width <= 0)
        raise("wordwrap needs a width above zero");
    const std::string newline = separator.isNull() ? "\n" : textOf(separator);
    const Wrapper wrapper(width, orDefault(breakLongWords, true).truthy(),
                          orDefault(breakOnHyphens, true).truthy());
    List paragraphs;
    for (const std::string_view paragraph : splitLines(textOf(call.self))) {
        Budget::spend(1);
        paragraphs.push_back(joined(wrapper.wrap(paragraph), newline));
    }
    return joined(paragraphs, newline);
}

constexpr Builtin textFilterList[] = {
    {"capitalize", [](const Call& call) -> Value { return capitalized(call.self.str()); }},
    {"center",
     [](const Call& call) {
         return centered(stringOf(call.self), integerOf(orDefault(call.bind({"width"})[0], 80)));
     }},
    {"format", formatFilter},
    {"indent", indentFilter},
    {"lower", [](const Call& call) -> Value { return lowerCase(call.self.str()); }},
    {"replace", replaceFilter},
    {"safe", [](const Call& call) { return stringOf(call.self); }},
    {"string", [](const Call& call) { return stringOf(call.self); }},
    {"title", titleFilter},
    {"trim", [](const Call& call) { return stripped(stringOf(call.self), call.bind({"chars"})[0]); }},
    {"truncate", truncateFilter},
    {"upper", [](const Call& call) -> Value { return upperCase(call.self.str()); }},
    {"wordcount", wordCountFilter},
    {"wordwrap", wordWrapFilter},
};

} // namespace

std::span<const Builtin> textFilters() {
    return textFilterList;
}

} // namespace daybook::jinja
