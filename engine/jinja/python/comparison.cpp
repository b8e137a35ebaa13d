#include "jinja/python/comparison.h"

#include "jinja/python/access.h"
#include "jinja/python/budget.h"

#include <algorithm>
#include <set>

namespace daybook::jinja {
namespace {

std::partial_ordering orderOfNumbers(const Value& a, const Value& b) {
    if (a.isInteger() && b.isInteger())
        return a.asInt() <=> b.asInt();
    return a.asFloat() <=> b.asFloat();
}

std::partial_ordering orderOfObjects(const Value& a, const Value& b) {
    const auto forward = a.isObject() ? a.as()->compare(b) : std::partial_ordering::unordered;
    if (forward != std::partial_ordering::unordered || !b.isObject())
        return forward;
    return 0 <=> b.as()->compare(a);
}

bool isSubset(const Dict& part, const Dict& whole, int depth) {
    // Looking up a key compares it afresh, so `depth` alone would not bound the recursion.
    const Budget::Level level;
    return std::ranges::all_of(part, [&](const Dict::Entry& entry) {
        const Value* other = whole.find(entry.first);
        return other && areEqual(entry.second, *other, depth + 1);
    });
}

std::partial_ordering orderOfSets(const Dict& a, const Dict& b) {
    const bool nested = a.size() <= b.size() ? isSubset(a, b, 0) : isSubset(b, a, 0);
    return nested ? a.size() <=> b.size() : std::partial_ordering::unordered;
}

std::size_t hashOfScalar(const Value& value) {
    if (value.isString())
        return std::hash<std::string_view>()(value.asString());
    if (value.isObject())
        return value.as()->hash();
    return value.isNumber() ? std::hash<double>()(value.asFloat()) : 0;
}

} // namespace

bool areEqual(const Value& a, const Value& b, int depth) {
    Budget::spend(1);
    if (a.isNumber() && b.isNumber())
        return orderOfNumbers(a, b) == 0;
    if (a.isObject() || b.isObject())
        return orderOfObjects(a, b) == 0;
    if (a.type() != b.type())
        return false;
    if (a.isNull() || a.isSameAs(b))
        return true;
    if (a.isString()) {
        Budget::spendOnText(a.asString().size() == b.asString().size() ? a.asString().size() / 16 : 0);
        return a.asString() == b.asString();
    }
    if (depth > maxValueDepth)
        return false;
    if (!a.isSequence())
        return a.asDict().size() == b.asDict().size() && isSubset(a.asDict(), b.asDict(), depth);
    if (a.isList() && a.flavour() != b.flavour())
        return false;
    if (a.flavour() == Flavour::Keys)
        return Value::set(a.asList()) == Value::set(b.asList());
    return std::ranges::equal(a.asList(), b.asList(),
                              [&](const Value& x, const Value& y) { return areEqual(x, y, depth + 1); });
}

std::partial_ordering order(const Value& a, const Value& b, int depth) {
    Budget::spend(1);
    if (a.isNumber() && b.isNumber())
        return orderOfNumbers(a, b);
    if (a.isString() && b.isString()) {
        Budget::spendOnText(std::min(a.asString().size(), b.asString().size()) / 16);
        return a.asString() <=> b.asString();
    }
    if (a.isSet() && b.isSet())
        return orderOfSets(a.asDict(), b.asDict());
    if (isPlainSequence(a) && isPlainSequence(b) && a.type() == b.type() && depth <= maxValueDepth) {
        const auto [x, y] = std::ranges::mismatch(a.asList(), b.asList());
        if (x == a.asList().end() || y == b.asList().end())
            return a.asList().size() <=> b.asList().size();
        return order(*x, *y, depth + 1);
    }
    const auto result = orderOfObjects(defined(a), defined(b));
    if (result == std::partial_ordering::unordered)
        raise("'{}' and '{}' cannot be put in order", a.typeName(), b.typeName());
    return result;
}

std::size_t hashOf(const Value& value) {
    if (!value.isTuple())
        return hashOfScalar(value);
    std::size_t hash = 0;
    for (const Value& item : value.asList())
        hash = hash * 31 + hashOfScalar(item);
    return hash;
}

const Value& hashable(const Value& value) {
    if ((value.isList() && value.flavour() != Flavour::Range) || value.isDict() || value.isSet())
        raise("A {} cannot be a key or a member of a set", value.typeName());
    Budget::spend(value.isString()  ? value.asString().size() / 256
                  : value.isTuple() ? value.asList().size()
                                    : 0);
    return value; // NOLINT(bugprone-return-const-ref-from-parameter): used within the expression.
}

List sortedBy(const List& items, const List& keys, bool reverse) {
    const auto before = [&](std::size_t a, std::size_t b) {
        return reverse ? order(keys[b], keys[a]) < 0 : order(keys[a], keys[b]) < 0;
    };
    // Unlike std::sort, a tree keeps ties in order and is safe with keys such as NaN, which have no order.
    std::multiset<std::size_t, decltype(before)> places(before);
    for (std::size_t place = 0; place < items.size(); ++place)
        places.insert(place);
    List sorted;
    sorted.reserve(items.size());
    for (const std::size_t place : places)
        sorted.push_back(items[place]);
    return sorted;
}

} // namespace daybook::jinja
