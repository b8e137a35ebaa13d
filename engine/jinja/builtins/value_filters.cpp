#include "base/text.h"
#include "jinja/builtins/builtins.h"
#include "jinja/json.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/comparison.h"
#include "jinja/python/text_builder.h"

#include <algorithm>
#include <cmath>

namespace daybook::jinja {
namespace {

Value unchanged(const Call& call) {
    return call.self;
}

std::optional<double> floatFrom(const Value& value) {
    if (defined(value).isString())
        return floatFromText(value.asString());
    return value.isNumber() ? std::optional(value.asFloat()) : std::nullopt;
}

Value intFilter(const Call& call) {
    const auto [fallback, base] = call.bind({"default", "base"});
    if (call.self.isInteger())
        return call.self.asInt();
    if (call.self.isString())
        if (const auto number =
                integerFromText(call.self.asString(), static_cast<int>(integerOf(orDefault(base, 10)))))
            return *number;
    const std::optional<double> number = floatFrom(call.self);
    return number && std::isfinite(*number) ? truncated(*number) : orDefault(fallback, 0);
}

Value floatFilter(const Call& call) {
    const std::optional<double> number = floatFrom(call.self);
    return number ? *number : orDefault(call.bind({"default"})[0], 0.0);
}

Value absFilter(const Call& call) {
    if (call.self.isFloat())
        return std::abs(call.self.asFloat());
    const Value opposite = negate(call.self);
    return order(opposite, call.self) > 0 ? opposite : negate(opposite);
}

/// Python's round(): halves go to the even neighbour, judged on the exact binary value.
double roundedHalfEven(double number, std::int64_t digits) {
    if (!std::isfinite(number) || digits > 320)
        return number;
    if (digits >= 0)
        return floatFromText(fmt::format("{:.{}f}", number, digits)).value_or(number);
    const double unit = std::pow(10.0, -static_cast<double>(std::max<std::int64_t>(digits, -308)));
    return std::nearbyint(number / unit) * unit;
}

Value roundFilter(const Call& call) {
    const auto [precision, how] = call.bind({"precision", "method"});
    const std::int64_t digits = integerOf(orDefault(precision, 0));
    const std::string method = textOf(orDefault(how, "common"));
    const double number = numberOf(call.self);
    if (method == "common") {
        if (call.self.isFloat())
            return roundedHalfEven(number, digits);
        return digits >= 0 ? call.self.asInt() : truncated(roundedHalfEven(number, digits));
    }
    if (method != "ceil" && method != "floor")
        raise("round's method is 'common', 'ceil' or 'floor'");
    const double scale = std::pow(10.0, static_cast<double>(digits));
    return ((method == "ceil" ? std::ceil(number * scale) : std::floor(number * scale)) + 0.0) / scale;
}

Value defaultFilter(const Call& call) {
    const auto [fallback, forFalse] = call.bind({"default_value", "boolean"});
    return call.self.isUndefined() || (forFalse.truthy() && !call.self.truthy()) ? orDefault(fallback, "")
                                                                                 : call.self;
}

Value attrFilter(const Call& call) {
    const std::string name = call.only("name").str();
    return orDefault(
        ownAttribute(call.self, name),
        Value::undefined(fmt::format("'{} object' has no attribute '{}'", call.self.typeName(), name)));
}

Value toJsonFilter(const Call& call) {
    const Value indent = call.bind({"indent"})[0];
    JsonStyle style{.sortKeys = true};
    if (!indent.isNull())
        style.indent = static_cast<int>(std::clamp<std::int64_t>(integerOf(indent), 0, INT32_MAX));
    std::string text = orRaise(toJson(call.self, style));
    for (const char unsafe : {'<', '>', '&', '\''})
        text = replaceAll(text, {&unsafe, 1}, fmt::format("\\u{:04x}", int{unsafe}));
    return text;
}

Value fileSizeFilter(const Call& call) {
    const bool binary = call.bind({"binary"})[0].truthy();
    const double base = binary ? 1024 : 1000;
    const std::optional<double> bytes = floatFrom(call.self);
    if (!bytes)
        raise("filesizeformat cannot read {}", call.self.repr());
    if (*bytes < base)
        return fmt::format("{} {}", truncated(*bytes), *bytes == 1 ? "Byte" : "Bytes");
    const std::string_view prefixes = binary ? "KMGTPEZY" : "kMGTPEZY";
    std::size_t power = 1;
    while (power < prefixes.size() && *bytes >= std::pow(base, power + 1))
        ++power;
    return fmt::format("{:.1f} {}{}B", *bytes / std::pow(base, power), prefixes[power - 1],
                       binary ? "i" : "");
}

Value withSortedKeys(const Value& value, int depth) {
    if (depth > maxValueDepth)
        raise("A value is circular, or nested too deeply to print");
    if (value.isDict()) {
        Dict sorted;
        for (const Value& key : sortedBy(value.asDict().keys(), value.asDict().keys(), false))
            sorted.set(key, withSortedKeys(getItem(value, key), depth + 1));
        return sorted;
    }
    if (!value.isSequence() || value.flavour() != Flavour::Plain)
        return value;
    List items = toList(value);
    for (Value& item : items)
        item = withSortedKeys(item, depth + 1);
    return value.isTuple() ? Value::tuple(std::move(items)) : Value(std::move(items));
}

/// Python's pprint: a container that does not fit in 80 columns gets a line for each item.
void prettyPrint(TextBuilder& out, const Value& value, std::int64_t column, std::int64_t allowance) {
    const Value flat = value.repr();
    const bool breakable =
        (value.isDict() || value.isSequence()) && value.flavour() == Flavour::Plain && value.truthy();
    if (!breakable || lengthOf(flat) <= 80 - column - allowance) {
        out.print(flat);
        return;
    }
    const List items = toList(value);
    const std::string_view closer = value.isDict()      ? "}"
                                    : value.isList()    ? "]"
                                    : items.size() == 1 ? ",)"
                                                        : ")";
    out.append(flat.asString().substr(0, 1));
    for (const Value& item : items) {
        if (&item != items.data()) {
            out.append(",\n");
            out.appendRepeated(" ", column + 1);
        }
        const Value label = value.isDict() ? item.repr() + ": " : "";
        out.print(label);
        prettyPrint(out, value.isDict() ? getItem(value, item) : item, column + 1 + lengthOf(label),
                    &item == &items.back() ? allowance + std::ssize(closer) : 1);
    }
    out.append(closer);
}

Value prettyPrintFilter(const Call& call) {
    TextBuilder out;
    prettyPrint(out, withSortedKeys(call.self, 0), 0, 0);
    return out.toValue();
}

constexpr Builtin valueFilterList[] = {
    {"abs", absFilter},
    {"as_bool", unchanged},
    {"as_native", unchanged},
    {"as_number", unchanged},
    {"as_text", unchanged},
    {"attr", attrFilter},
    {"d", defaultFilter},
    {"default", defaultFilter},
    {"filesizeformat", fileSizeFilter},
    {"float", floatFilter},
    {"int", intFilter},
    {"is_list",
     [](const Call& call) -> Value { return call.self.isList() && call.self.flavour() == Flavour::Plain; }},
    {"pprint", prettyPrintFilter},
    {"round", roundFilter},
    {"tojson", toJsonFilter},
};

} // namespace

std::span<const Builtin> valueFilters() {
    return valueFilterList;
}

} // namespace daybook::jinja
