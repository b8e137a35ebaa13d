#include "jinja/python/printing.h"

#include "jinja/object.h"
#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"
#include "jinja/python/unicode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace daybook::jinja {
namespace {

/// The containers being printed on this thread, outermost first. It reaches through objects that print
/// values.
thread_local constinit const void* openContainers[maxValueDepth];
thread_local constinit int openCount = 0;

class OpenContainer {
public:
    explicit OpenContainer(const void* container) { openContainers[openCount++] = container; }
    ~OpenContainer() { --openCount; }
    OpenContainer(const OpenContainer&) = delete;
    OpenContainer& operator=(const OpenContainer&) = delete;

    static bool canOpen(const void* container) {
        return openCount < maxValueDepth &&
               std::count(openContainers, openContainers + openCount, container) == 0;
    }
};

void appendEscape(std::string& out, char32_t c) {
    const auto code = static_cast<std::uint32_t>(c);
    out += c == '\n'     ? "\\n"
           : c == '\r'   ? "\\r"
           : c == '\t'   ? "\\t"
           : c <= 0xFF   ? fmt::format("\\x{:02x}", code)
           : c <= 0xFFFF ? fmt::format("\\u{:04x}", code)
                         : fmt::format("\\U{:08x}", code);
}

void appendQuoted(std::string& out, std::string_view text) {
    Budget::spendOnText(text.size());
    const char quote = text.find('\'') != text.npos && text.find('"') == text.npos ? '"' : '\'';
    out += quote;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const char32_t c = nextCharacter(text, offset);
        if (c == static_cast<char32_t>(quote) || c == '\\')
            out += '\\';
        if (isShownAsItself(c))
            out += text.substr(start, offset - start);
        else
            appendEscape(out, c);
    }
    out += quote;
}

std::string rangeText(const List& numbers) {
    if (numbers.empty())
        return "range(0, 0)";
    const std::int64_t step = numbers.size() > 1 ? numbers[1].asInt() - numbers[0].asInt() : 1;
    return fmt::format("range({}, {}{})", numbers.front().asInt(),
                       numbers.back().asInt() + (step > 0 ? 1 : -1),
                       step == 1 ? "" : fmt::format(", {}", step));
}

void appendRepr(std::string& out, const Value& value);

template <class Items, class AppendItem>
void appendContainer(std::string& out, std::string_view brackets, const Items& items, AppendItem appendItem) {
    out += brackets.front();
    // Outside a render no limit is raised, and lists that share their parts can stand for endless text.
    if (OpenContainer::canOpen(&items) && out.size() <= Limits().textBytes) {
        const OpenContainer open(&items);
        for (auto item = items.begin(); item != items.end(); ++item) {
            if (item != items.begin())
                out += ", ";
            appendItem(*item);
        }
    } else {
        out += "...";
    }
    out += brackets.substr(1);
}

void appendSequence(std::string& out, const Value& value) {
    const List& items = value.asList();
    const auto appendItem = [&](const Value& item) { appendRepr(out, item); };
    if (value.isTuple()) {
        appendContainer(out, items.size() == 1 ? "(,)" : "()", items, appendItem);
    } else if (value.flavour() == Flavour::Plain) {
        appendContainer(out, "[]", items, appendItem);
    } else if (value.flavour() == Flavour::Range) {
        out += rangeText(items);
    } else if (value.flavour() == Flavour::Generator) {
        out += "<generator object>";
    } else {
        out += fmt::format("{}(", value.typeName());
        appendContainer(out, "[])", items, appendItem);
    }
}

void appendRepr(std::string& out, const Value& value) {
    Budget::spend(1);
    switch (value.type()) {
    case Value::Type::Undefined: out += "Undefined"; break;
    case Value::Type::None: out += "None"; break;
    case Value::Type::Bool: out += value.truthy() ? "True" : "False"; break;
    case Value::Type::Int: out += std::to_string(value.asInt()); break;
    case Value::Type::Float: out += floatText(value.asFloat()); break;
    case Value::Type::String: appendQuoted(out, value.asString()); break;
    case Value::Type::List:
    case Value::Type::Tuple: appendSequence(out, value); break;
    case Value::Type::Dict:
        appendContainer(out, "{}", value.asDict(), [&](const Dict::Entry& entry) {
            appendRepr(out, entry.first);
            out += ": ";
            appendRepr(out, entry.second);
        });
        break;
    case Value::Type::Set:
        if (value.truthy())
            appendContainer(out, "{}", value.asDict(),
                            [&](const Dict::Entry& entry) { appendRepr(out, entry.first); });
        else
            out += "set()";
        break;
    case Value::Type::Object: out += value.as()->repr(); break;
    }
    Budget::requireText(out.size());
}

} // namespace

std::string floatText(double number) {
    if (std::isnan(number))
        return "nan";
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string Value::str() const {
    return isString() ? asString() : isUndefined() ? "" : isObject() ? as()->str() : repr();
}

std::string Value::repr() const {
    std::string text;
    appendRepr(text, *this);
    return text;
}

} // namespace daybook::jinja
