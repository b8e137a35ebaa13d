#include "jinja/builtins/builtins.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/comparison.h"
#include "jinja/python/methods.h"

namespace daybook::jinja {
namespace {

template <bool (Value::*predicate)() const>
Value satisfies(const Call& call) {
    return (call.self.*predicate)();
}

template <bool (*wanted)(std::partial_ordering)>
Value isOrdered(const Call& call) {
    return wanted(order(call.self, call.only()));
}

Value isEqual(const Call& call) {
    return call.self == call.only();
}

Value isUnequal(const Call& call) {
    return call.self != call.only();
}

Value leavesRemainder(const Value& value, const Value& divisor, int remainder) {
    return calculate(Operator::Modulo, value, divisor) == remainder;
}

/// Jinja2 asks whether the value has a length and can be indexed.
Value isSizedAndIndexed(const Call& call) {
    const Value& value = call.self;
    if (value.isList())
        return value.flavour() == Flavour::Plain || value.flavour() == Flavour::Range;
    return !value.isSet() && isIterable(value);
}

Value isCallableValue(const Call& call) {
    return call.self.isUndefined() || (call.self.isObject() && call.self.as()->isCallable());
}

constexpr Builtin testList[] = {
    {"boolean", satisfies<&Value::isBool>},
    {"callable", isCallableValue},
    {"defined", [](const Call& call) -> Value { return !call.self.isUndefined(); }},
    {"divisibleby", [](const Call& call) { return leavesRemainder(call.self, call.only("num"), 0); }},
    {"escaped", [](const Call&) -> Value { return false; }},
    {"even", [](const Call& call) { return leavesRemainder(call.self, 2, 0); }},
    {"false", [](const Call& call) -> Value { return call.self.isSameAs(false); }},
    {"filter", [](const Call& call) -> Value { return filters().find(call.self.str()) != nullptr; }},
    {"float", satisfies<&Value::isFloat>},
    {"in", [](const Call& call) -> Value { return contains(call.only("seq"), call.self); }},
    {"integer", satisfies<&Value::isInt>},
    {"iterable", [](const Call& call) -> Value { return isIterable(call.self); }},
    {"lower", [](const Call& call) -> Value { return isAllLower(call.self.str()); }},
    {"mapping", [](const Call& call) -> Value { return isMapping(call.self); }},
    {"none", satisfies<&Value::isNone>},
    {"number", satisfies<&Value::isNumber>},
    {"odd", [](const Call& call) { return leavesRemainder(call.self, 2, 1); }},
    {"sameas", [](const Call& call) -> Value { return call.self.isSameAs(call.only("other")); }},
    {"sequence", isSizedAndIndexed},
    {"string", satisfies<&Value::isString>},
    {"test", [](const Call& call) -> Value { return tests().find(call.self.str()) != nullptr; }},
    {"true", [](const Call& call) -> Value { return call.self.isSameAs(true); }},
    {"undefined", satisfies<&Value::isUndefined>},
    {"upper", [](const Call& call) -> Value { return isAllUpper(call.self.str()); }},
    {"==", isEqual},
    {"eq", isEqual},
    {"equalto", isEqual},
    {"!=", isUnequal},
    {"ne", isUnequal},
    {"<", isOrdered<std::is_lt>},
    {"lt", isOrdered<std::is_lt>},
    {"lessthan", isOrdered<std::is_lt>},
    {"<=", isOrdered<std::is_lteq>},
    {"le", isOrdered<std::is_lteq>},
    {">", isOrdered<std::is_gt>},
    {"gt", isOrdered<std::is_gt>},
    {"greaterthan", isOrdered<std::is_gt>},
    {">=", isOrdered<std::is_gteq>},
    {"ge", isOrdered<std::is_gteq>},
};

} // namespace

const BuiltinTable& tests() {
    static const BuiltinTable table{testList};
    return table;
}

} // namespace daybook::jinja
