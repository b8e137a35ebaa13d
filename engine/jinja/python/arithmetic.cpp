#include "jinja/python/arithmetic.h"

#include "base/text.h"
#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/python/formatting.h"
#include "jinja/python/text_builder.h"
#include "jinja/python/unicode.h"

#include <QChar>
#include <QtNumeric>

#include <charconv>
#include <cmath>

namespace daybook::jinja {
namespace {

[[noreturn]] void refuseOverflow() {
    raise("A whole number does not fit in 64 bits");
}

std::int64_t product(std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    if (qMulOverflow(a, b, &result))
        refuseOverflow();
    return result;
}

std::int64_t integerPower(std::int64_t base, std::int64_t exponent) {
    std::int64_t result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1)
            result = product(result, base);
        if (exponent > 1)
            base = product(base, base);
    }
    return result;
}

double floatModulo(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest == 0 ? std::copysign(0.0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

double calculateFloats(Operator op, double a, double b) {
    switch (op) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::Divide: return a / b;
    case Operator::FloorDivide: return std::copysign(std::round((a - floatModulo(a, b)) / b), a / b);
    case Operator::Modulo: return floatModulo(a, b);
    case Operator::Power: break;
    }
    const double power = std::pow(a, b);
    if (!std::isfinite(power) && std::isfinite(a) && std::isfinite(b))
        raise("{} ** {} has no real result", a, b);
    return power;
}

Value calculateIntegers(Operator op, std::int64_t a, std::int64_t b) {
    std::int64_t result = 0;
    const auto remainder = [&] {
        const std::int64_t rest = b == -1 ? 0 : a % b;
        return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    };
    switch (op) {
    case Operator::Add:
    case Operator::Subtract:
        if (op == Operator::Add ? qAddOverflow(a, b, &result) : qSubOverflow(a, b, &result))
            refuseOverflow();
        return result;
    case Operator::Multiply: return product(a, b);
    case Operator::FloorDivide: return b == -1 ? product(a, b) : a / b - (remainder() != a % b ? 1 : 0);
    case Operator::Modulo: return remainder();
    case Operator::Power:
        if (b >= 0)
            return integerPower(a, b);
        break;
    case Operator::Divide: break;
    }
    return calculateFloats(op, static_cast<double>(a), static_cast<double>(b));
}

Value sequenceLike(const Value& model, List items) {
    Budget::spend(items.size() / 8);
    return model.isTuple() ? Value::tuple(std::move(items)) : Value(std::move(items));
}

Value concatenated(const Value& a, const Value& b) {
    if (a.isString() && b.isString()) {
        TextBuilder text;
        text.print(a);
        text.print(b);
        return text.toValue();
    }
    if (!isPlainSequence(a) || !isPlainSequence(b) || a.type() != b.type())
        return {};
    Budget::requireItems(a.asList().size() + b.asList().size());
    List items;
    items.reserve(a.asList().size() + b.asList().size());
    for (const Value* part : {&a, &b})
        items.insert(items.end(), part->asList().begin(), part->asList().end());
    return sequenceLike(a, std::move(items));
}

Value repeated(const Value& value, std::int64_t times) {
    times = std::max<std::int64_t>(times, 0);
    if (value.isString()) {
        TextBuilder text;
        text.appendRepeated(value.asString(), times);
        return text.toValue();
    }
    if (!isPlainSequence(value))
        return {};
    Budget::requireItems(value.asList().size(), times);
    List items;
    for (; times > 0 && value.truthy(); --times)
        items.insert(items.end(), value.asList().begin(), value.asList().end());
    return sequenceLike(value, std::move(items));
}

Value setDifference(const Value& a, const Value& b) {
    const auto isSetLike = [](const Value& value) {
        return value.isSet() || value.flavour() == Flavour::Keys;
    };
    if (!(isSetLike(a) && isSetLike(b)) && !(a.flavour() == Flavour::Keys && isIterable(b)))
        return {};
    const Value unwanted = Value::set(toList(b));
    List members = toList(a);
    std::erase_if(members, [&](const Value& member) { return unwanted.asDict().contains(member); });
    return Value::set(members);
}

Value calculateOthers(Operator op, const Value& a, const Value& b) {
    for (const bool reversed : {false, true})
        if (const Object* object = (reversed ? b : a).as())
            if (Value result = orRaise(object->arithmetic(op, reversed ? a : b, reversed));
                !result.isMissing())
                return result;
    if (op == Operator::Multiply && (a.isInteger() || b.isInteger()))
        return a.isInteger() ? repeated(b, a.asInt()) : repeated(a, b.asInt());
    return op == Operator::Add        ? concatenated(a, b)
           : op == Operator::Subtract ? setDifference(a, b)
                                      : Value();
}

/// The number without its white space and underscores, in ASCII lower case; empty if an underscore is out of
/// place.
std::string bareNumber(std::string_view text) {
    text = strip(text);
    std::string bare;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t c = nextCharacter(text, offset);
        if (c != '_')
            appendCharacter(bare, QChar::isDigit(c) ? U'0' + QChar::digitValue(c) : QChar::toLower(c));
        else if (bare.empty() || !QChar::isLetterOrNumber(bare.back()) || offset == text.size() ||
                 !QChar::isLetterOrNumber(text[offset]))
            return {};
    }
    return bare.starts_with('+') && !bare.starts_with("+-") ? bare.substr(1) : bare;
}

} // namespace

Value calculate(Operator op, const Value& a, const Value& b) {
    if (a.isNumber() && b.isNumber()) {
        if (op >= Operator::Divide && op <= Operator::Modulo && !b.truthy())
            raise("Division by zero");
        return a.isFloat() || b.isFloat() ? calculateFloats(op, a.asFloat(), b.asFloat())
                                          : calculateIntegers(op, a.asInt(), b.asInt());
    }
    if (op == Operator::Modulo && a.isString())
        return formatPercent(a, b);
    defined(a);
    Value result = calculateOthers(op, a, defined(b));
    if (!result.isMissing())
        return result;
    constexpr std::string_view symbols[] = {"+", "-", "*", "/", "//", "%", "**"};
    throw Error{{.message = fmt::format("'{}' {} '{}' has no meaning", a.typeName(),
                                        symbols[static_cast<int>(op)], b.typeName()),
                 .hint = op == Operator::Add && (a.isString() || b.isString())
                             ? "Use ~ to join values as text."
                             : ""}};
}

Value negate(const Value& value) {
    if (!defined(value).isNumber() && !value.isObject())
        raise("-'{}' has no meaning", value.typeName());
    return calculate(Operator::Multiply, value, -1);
}

std::int64_t truncated(double number) {
    if (!(std::abs(number) < 0x1p63))
        refuseOverflow();
    return static_cast<std::int64_t>(number);
}

std::optional<std::int64_t> integerFromText(std::string_view text, int base) {
    std::string digits = bareNumber(text);
    const std::size_t sign = digits.starts_with('-') ? 1 : 0;
    for (const auto& [prefix, itsBase] : {std::pair{"0x", 16}, {"0o", 8}, {"0b", 2}})
        if ((base == 0 || base == itsBase) && digits.compare(sign, 2, prefix) == 0) {
            digits.erase(sign, 2);
            base = itsBase;
        }
    if (base < 0 || base == 1 || base > 36)
        return std::nullopt;
    std::int64_t number = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), number, base ? base : 10);
    if (end != digits.data() + digits.size() || error == std::errc::invalid_argument)
        return std::nullopt;
    if (error == std::errc::result_out_of_range)
        refuseOverflow();
    return number;
}

std::optional<double> floatFromText(std::string_view text) {
    const std::string digits = bareNumber(text);
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (end != digits.data() + digits.size() || error == std::errc::invalid_argument)
        return std::nullopt;
    if (error == std::errc::result_out_of_range)
        number =
            std::copysign(digits.find("e-") == std::string::npos ? HUGE_VAL : 0.0, digits[0] == '-' ? -1 : 1);
    return number;
}

} // namespace daybook::jinja
