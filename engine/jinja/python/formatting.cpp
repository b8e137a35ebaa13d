#include "jinja/python/formatting.h"

#include "base/text.h"
#include "jinja/modules.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/budget.h"
#include "jinja/python/printing.h"
#include "jinja/python/text_builder.h"
#include "jinja/python/unicode.h"

#include <cmath>

namespace daybook::jinja {
namespace {

struct FormatSpec {
    std::string fill = " ";
    char align = 0;
    char sign = '-';
    bool alternate = false;
    std::int64_t width = 0;
    char grouping = 0;
    std::optional<std::int64_t> precision;
    char type = 0;
};

/// Takes the first character if it is one of these.
char takeOneOf(std::string_view& text, std::string_view choices) {
    if (text.empty() || choices.find(text.front()) == std::string_view::npos)
        return 0;
    const char taken = text.front();
    text.remove_prefix(1);
    return taken;
}

std::int64_t takeCount(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return integerFromText(digits).value_or(0);
}

FormatSpec parseSpec(std::string_view whole, bool forNumber) {
    FormatSpec spec;
    std::string_view text = whole;
    std::string_view afterFill = text.substr(offsetOfCharacter(text, 1));
    spec.align = takeOneOf(afterFill, "<>=^");
    const bool hasFill = spec.align != 0;
    if (hasFill) {
        spec.fill = text.substr(0, offsetOfCharacter(text, 1));
        text = afterFill;
    } else {
        spec.align = takeOneOf(text, "<>=^");
    }
    if (const char sign = takeOneOf(text, "+- "))
        spec.sign = sign;
    spec.alternate = takeOneOf(text, "#") != 0;
    if (takeOneOf(text, "0") && !hasFill) {
        spec.fill = "0";
        spec.align = spec.align || !forNumber ? spec.align : '=';
    }
    spec.width = takeCount(text);
    spec.grouping = takeOneOf(text, ",_");
    if (takeOneOf(text, "."))
        spec.precision = takeCount(text);
    spec.type = takeOneOf(text, "bcdeEfFgGnosxX%");
    if (!text.empty())
        raise("'{}' is not a format", whole);
    return spec;
}

std::string aligned(std::string_view prefix, std::string_view body, const FormatSpec& spec,
                    char defaultAlign) {
    const char align = spec.align ? spec.align : defaultAlign;
    const std::int64_t gap = std::max<std::int64_t>(
        spec.width - std::ssize(prefix) - static_cast<std::int64_t>(characterCount(body)), 0);
    const std::int64_t before = align == '>' ? gap : align == '^' ? gap / 2 : 0;
    const std::int64_t between = align == '=' ? gap : 0;
    TextBuilder out;
    out.appendRepeated(spec.fill, before);
    out.append(prefix);
    out.appendRepeated(spec.fill, between);
    out.append(body);
    out.appendRepeated(spec.fill, gap - before - between);
    return out.text();
}

std::string formatText(std::string_view text, const FormatSpec& spec, char defaultAlign) {
    return aligned("", spec.precision ? text.substr(0, offsetOfCharacter(text, *spec.precision)) : text, spec,
                   defaultAlign);
}

/// Separates the leading digits into groups, and pads them with zeros to `width` if they fall short of it.
std::string grouped(std::string_view body, const FormatSpec& spec, std::int64_t width) {
    const bool decimal = std::string_view("boxX").find(spec.type) == std::string_view::npos;
    std::string_view digits = decimal ? body.substr(0, body.find_first_not_of("0123456789")) : body;
    const std::string_view rest = body.substr(digits.size());
    Budget::requireText(std::max<std::int64_t>(width, 0));
    std::string reversed;
    for (int count = 0; !digits.empty() || std::ssize(reversed) + std::ssize(rest) < width; ++count) {
        if (count > 0 && count % (decimal ? 3 : 4) == 0)
            reversed += spec.grouping;
        reversed += digits.empty() ? '0' : digits.back();
        digits.remove_suffix(digits.empty() ? 0 : 1);
    }
    return std::string(reversed.rbegin(), reversed.rend()).append(rest);
}

std::string signedNumber(bool negative, std::string_view base, std::string body, const FormatSpec& spec) {
    const std::string prefix = (negative           ? "-"
                                : spec.sign == '-' ? ""
                                                   : std::string(1, spec.sign))
                                   .append(base);
    if (spec.grouping)
        body =
            grouped(body, spec, spec.align == '=' && spec.fill == "0" ? spec.width - std::ssize(prefix) : 0);
    return aligned(prefix, body, spec, '>');
}

/// With a precision and no type, Python turns to an exponent one digit sooner than `g` does, and keeps a
/// `.0`.
std::string generalFloat(double number, int precision) {
    precision = std::max(precision, 1);
    std::string text = fmt::format("{:.{}g}", number, precision);
    if (text.find_first_of(".e") != std::string::npos)
        return text;
    if (std::ssize(text) < precision)
        return text + ".0";
    const std::string scientific = fmt::format("{:.{}e}", number, precision - 1);
    const std::size_t exponent = scientific.find('e');
    const std::size_t lastDigit = scientific.find_last_not_of("0.", exponent - 1);
    return scientific.substr(0, lastDigit == std::string::npos ? 1 : lastDigit + 1) +
           scientific.substr(exponent);
}

std::string formatFloat(double number, const FormatSpec& spec) {
    constexpr std::int64_t maxPrecision = 500;
    if (spec.precision.value_or(0) > maxPrecision)
        raise("A format may ask for at most {} digits", maxPrecision);
    const auto precision = static_cast<int>(spec.precision.value_or(6));
    const double size = std::abs(number) * (spec.type == '%' ? 100 : 1);
    std::string body;
    if (spec.type == 0) {
        body = spec.precision && std::isfinite(size) ? generalFloat(size, precision) : floatText(size);
    } else {
        const char type = spec.type == '%' ? 'f' : spec.type == 'n' ? 'g' : spec.type;
        if (std::string_view("eEfFgG").find(type) == std::string_view::npos)
            raise("The format '{}' does not suit a float", type);
        body = fmt::format(
            fmt::runtime(fmt::format("{{:{}.{}{}}}", spec.alternate ? "#" : "", precision, type)), size);
    }
    return signedNumber(std::signbit(number) && !std::isnan(number), "", spec.type == '%' ? body + "%" : body,
                        spec);
}

std::string formatInteger(std::int64_t number, const FormatSpec& spec) {
    if (spec.type == 'c') {
        if (number < 0 || number > 0x10FFFF)
            raise("{} is not the number of a character", number);
        std::string character;
        appendCharacter(character, static_cast<char32_t>(number));
        return aligned("", character, spec, '>');
    }
    const char type = spec.type == 0 || spec.type == 'n' ? 'd' : spec.type;
    if (std::string_view("bdoxX").find(type) == std::string_view::npos)
        return formatFloat(static_cast<double>(number), spec);
    const std::uint64_t size =
        number < 0 ? 0 - static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
    const std::string digits = fmt::format(fmt::runtime(fmt::format("{{:{}}}", type)), size);
    TextBuilder body;
    body.appendRepeated("0", spec.precision.value_or(0) - std::ssize(digits));
    body.append(digits);
    return signedNumber(number < 0, spec.alternate && type != 'd' ? std::string{'0', type} : "", body.text(),
                        spec);
}

class PercentFormatter {
public:
    PercentFormatter(const Value& pattern, const Value& values)
        : m_pattern(pattern), m_rest(pattern.asString()), m_values(values),
          m_positional(values.isTuple() ? values.asList() : List{values}) {}

    Value run() {
        for (std::size_t at = m_rest.find('%'); at != std::string_view::npos; at = m_rest.find('%')) {
            Budget::spend(1);
            m_out.appendPart(m_pattern, m_rest.substr(0, at));
            m_rest.remove_prefix(at + 1);
            if (takeOneOf(m_rest, "%"))
                m_out.append("%");
            else
                formatField();
        }
        m_out.appendPart(m_pattern, m_rest);
        if (m_next < m_positional.size() && !isMapping(m_values) && !m_values.isList() &&
            !m_values.isUndefined())
            raise("The format has fewer fields than there are values");
        return m_out.toValue();
    }

private:
    Value nextValue() {
        if (m_next >= m_positional.size())
            raise("The format has more fields than there are values");
        return m_positional[m_next++];
    }

    Value takeNamedValue() {
        if (!takeOneOf(m_rest, "("))
            return {};
        const std::size_t end = m_rest.find(')');
        if (end == std::string_view::npos || !isMapping(m_values))
            raise("A field such as %(name)s needs a dict of values");
        const Value key = m_rest.substr(0, end);
        m_rest.remove_prefix(end + 1);
        if (!contains(m_values, key))
            raise("There is no value for the field {}", key.repr());
        return getItem(m_values, key);
    }

    std::int64_t takeSize() {
        return takeOneOf(m_rest, "*") ? std::max(integerOf(nextValue()), -INT64_MAX) : takeCount(m_rest);
    }

    FormatSpec takeSpec() {
        FormatSpec spec;
        bool zeros = false;
        while (const char flag = takeOneOf(m_rest, "-+ #0")) {
            spec.align = flag == '-' ? '<' : spec.align;
            spec.sign = flag == '+' || (flag == ' ' && spec.sign != '+') ? flag : spec.sign;
            spec.alternate |= flag == '#';
            zeros |= flag == '0';
        }
        const std::int64_t width = takeSize();
        spec.width = std::abs(width);
        spec.align = width < 0 ? '<' : spec.align;
        if (takeOneOf(m_rest, "."))
            spec.precision = std::max<std::int64_t>(takeSize(), 0);
        takeOneOf(m_rest, "hlL");
        spec.type = takeOneOf(m_rest, "sracdiuoxXeEfFgG");
        if (!spec.type)
            raise("A % in the format starts no field; write %% for a percent sign");
        if (zeros && !spec.align && std::string_view("srac").find(spec.type) == std::string_view::npos) {
            spec.fill = "0";
            spec.align = '=';
        }
        return spec;
    }

    void formatField() {
        const Value named = takeNamedValue();
        FormatSpec spec = takeSpec();
        const Value value = named.isMissing() ? nextValue() : named;
        const auto isOneOf = [&](std::string_view types) {
            return types.find(spec.type) != std::string_view::npos;
        };
        if (spec.type == 's' && spec.width == 0 && !spec.precision) {
            m_out.print(value);
        } else if (isOneOf("sra") || (spec.type == 'c' && value.isString())) {
            m_out.append(formatText(isOneOf("ra") ? value.repr() : value.str(), spec, '>'));
        } else if (isOneOf("diu")) {
            spec.type = 'd';
            m_out.append(formatInteger(value.isInteger() ? value.asInt() : truncated(numberOf(value)), spec));
        } else {
            m_out.append(isOneOf("coxX") ? formatInteger(integerOf(value), spec)
                                         : formatFloat(numberOf(value), spec));
        }
    }

    const Value& m_pattern;
    std::string_view m_rest;
    const Value& m_values;
    List m_positional;
    std::size_t m_next = 0;
    TextBuilder m_out;
};

class BraceFormatter {
public:
    explicit BraceFormatter(const Arguments& arguments) : m_arguments(arguments) {}

    Value run(const Value& pattern) {
        const Budget::Level level;
        TextBuilder out;
        std::string_view rest = pattern.asString();
        for (std::size_t at = rest.find_first_of("{}"); at != std::string_view::npos;
             at = rest.find_first_of("{}")) {
            Budget::spend(1);
            const bool doubled = at + 1 < rest.size() && rest[at + 1] == rest[at];
            out.appendPart(pattern, rest.substr(0, doubled ? at + 1 : at));
            const std::size_t end = doubled ? at + 1 : closingBrace(rest, at);
            if (!doubled)
                formatField(rest.substr(at + 1, end - at - 1), out);
            rest.remove_prefix(end + 1);
        }
        out.appendPart(pattern, rest);
        return out.toValue();
    }

private:
    static std::size_t closingBrace(std::string_view text, std::size_t open) {
        int depth = 0;
        for (std::size_t i = open; i < text.size() && text[open] == '{'; ++i) {
            depth += text[i] == '{' ? 1 : text[i] == '}' ? -1 : 0;
            if (depth == 0)
                return i;
        }
        raise("The format has a single '{0}'; write {0}{0} for the character itself", text[open]);
    }

    Value argument(std::string_view name) {
        const std::optional<std::int64_t> index = name.empty() ? m_next++ : parseInteger(name);
        Value value = !index ? m_arguments.keyword(name)
                      : *index >= 0 && *index < std::ssize(m_arguments.positional)
                          ? m_arguments.positional[*index]
                          : Value();
        if (value.isMissing())
            raise("There is no value for the field {{{}}}",
                  index ? std::to_string(*index) : std::string(name));
        return value;
    }

    Value resolve(std::string_view path) {
        const auto takeUpTo = [&](std::string_view stops) {
            const std::string_view part = path.substr(0, path.find_first_of(stops));
            path.remove_prefix(part.size());
            return part;
        };
        Value value = argument(takeUpTo(".["));
        while (!path.empty()) {
            if (takeOneOf(path, ".")) {
                value = getAttribute(value, takeUpTo(".["));
                continue;
            }
            const bool opened = takeOneOf(path, "[") != 0;
            const std::string_view key = takeUpTo("]");
            if (!opened || !takeOneOf(path, "]"))
                raise("A field of the format has a bracket out of place");
            const std::optional<std::int64_t> index = parseInteger(key);
            value = getItem(value, index ? Value(*index) : Value(key));
        }
        return value;
    }

    void formatField(std::string_view field, TextBuilder& out) {
        const std::string_view path = field.substr(0, field.find_first_of("!:"));
        field.remove_prefix(path.size());
        Value value = resolve(path);
        if (takeOneOf(field, "!"))
            value = takeOneOf(field, "sra") == 's' ? stringOf(value) : value.repr();
        takeOneOf(field, ":");
        if (field.empty())
            out.print(value);
        else
            out.append(formatValue(value, run(field).asString()));
    }

    const Arguments& m_arguments;
    std::int64_t m_next = 0;
};

} // namespace

Value formatPercent(const Value& pattern, const Value& values) {
    Budget::spendOnText(pattern.asString().size());
    return PercentFormatter(pattern, values).run();
}

Value formatBraces(const Value& pattern, const Arguments& arguments) {
    return BraceFormatter(arguments).run(pattern);
}

std::string formatValue(const Value& value, std::string_view spec) {
    if (spec.empty())
        return value.str();
    if (const auto time = timeOf(value))
        return formatTime(*time, spec);
    const FormatSpec parsed = parseSpec(spec, value.isNumber());
    if (value.isNumber())
        return value.isFloat() ? formatFloat(value.asFloat(), parsed) : formatInteger(value.asInt(), parsed);
    if (!value.isString() || (parsed.type != 0 && parsed.type != 's'))
        raise("The format '{}' does not suit a '{}'", spec, value.typeName());
    return formatText(value.asString(), parsed, '<');
}

} // namespace daybook::jinja
