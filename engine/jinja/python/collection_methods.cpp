#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"
#include "jinja/python/methods.h"
#include "jinja/render.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace daybook::jinja {
namespace {

/// An index as list.insert and list.index read it: from the end if negative, and never out of range.
std::int64_t clampedIndex(const Value& index, const List& items) {
    const std::int64_t place = integerOf(index);
    return std::clamp<std::int64_t>(place < 0 ? place + std::ssize(items) : place, 0, std::ssize(items));
}

Value indexInSequence(const Call& call) {
    const auto [item, start, stop] = call.bind({"value", "start", "stop"}, 1);
    const List& items = call.self.asList();
    const std::int64_t end = clampedIndex(orDefault(stop, items.size()), items);
    for (std::int64_t i = clampedIndex(orDefault(start, 0), items); i < end; ++i)
        if (items[i] == item)
            return i;
    raise("{} is not in the {}", item.repr(), call.self.typeName());
}

Value insertAt(const Value& list, std::int64_t place, const List& added) {
    List& items = list.asList();
    Budget::requireItems(items.size() + added.size());
    Budget::spend((items.size() - place) / 32);
    Budget::allocated(added.size() * sizeof(Value));
    items.insert(items.begin() + place, added.begin(), added.end());
    return nullptr;
}

Value takeAt(List& items, std::int64_t place) {
    Budget::spend((items.size() - place) / 32);
    Value item = items[place];
    items.erase(items.begin() + place);
    return item;
}

Value insertItem(const Call& call) {
    const auto [index, item] = call.bind({"index", "object"}, 2);
    return insertAt(call.self, clampedIndex(index, call.self.asList()), {item});
}

Value extendList(const Call& call) {
    const List added = toList(call.only());
    return insertAt(call.self, std::ssize(call.self.asList()), added);
}

Value popItem(const Call& call) {
    List& items = call.self.asList();
    const std::int64_t index = integerOf(orDefault(call.bind({"index"})[0], -1));
    if (index < -std::ssize(items) || index >= std::ssize(items))
        raise("pop() finds no item {} in a list of {}", index, items.size());
    return takeAt(items, index < 0 ? index + std::ssize(items) : index);
}

Value removeItem(const Call& call) {
    takeAt(call.self.asList(), indexInSequence(call).asInt());
    return nullptr;
}

Value sortList(const Call& call) {
    const auto [key, reverse] = call.bind({"key", "reverse"});
    const List items = toList(call.self);
    List keys = items;
    if (!key.isNull())
        for (Value& item : keys)
            item = orRaise(call.render.call(key, {.positional = {item}}));
    call.self.asList() = sortedBy(items, keys, reverse.truthy());
    return nullptr;
}

Value reverseList(const Call& call) {
    Budget::spend(call.self.asList().size() / 8);
    std::ranges::reverse(call.self.asList());
    return nullptr;
}

Value clearCollection(const Call& call) {
    if (call.self.isList())
        call.self.asList().clear();
    else
        call.self.asDict() = {};
    return nullptr;
}

/// A method that may put its container inside itself.
template <Value (*add)(const Call&)>
Value watched(const Call& call) {
    call.render.context().cycles().watch(call.self);
    return add(call);
}

Value appendItem(const Call& call) {
    return insertAt(call.self, std::ssize(call.self.asList()), {call.only()});
}

constexpr Builtin sequenceMethodList[] = {
    {"count", [](const Call& call) -> Value { return std::ranges::count(call.self.asList(), call.only()); }},
    {"index", indexInSequence},
};

constexpr Builtin listMethodList[] = {
    {"append", watched<appendItem>},
    {"clear", clearCollection},
    {"copy", [](const Call& call) -> Value { return toList(call.self); }},
    {"extend", watched<extendList>},
    {"insert", watched<insertItem>},
    {"pop", popItem},
    {"remove", removeItem},
    {"reverse", reverseList},
    {"sort", sortList},
};

Value getFromMapping(const Call& call) {
    const auto [key, fallback] = call.bind({"key", "default"}, 1);
    if (call.self.isObject())
        return orDefault(orRaise(call.self.as()->item(key)), orDefault(fallback, nullptr));
    const Value* found = call.self.asDict().find(hashable(key));
    return found ? *found : orDefault(fallback, nullptr);
}

Value valuesOfMapping(const Call& call) {
    List values;
    for (const auto& entry : toDict(call.self))
        values.push_back(entry.second);
    return {std::move(values), Flavour::Values};
}

Value popKey(const Call& call) {
    const auto [key, fallback] = call.bind({"key", "default"}, 1);
    Value value = orDefault(call.self.asDict().erase(hashable(key)), fallback);
    if (value.isMissing())
        raise("pop() finds no key {}", key.repr());
    return value;
}

Value popLastEntry(const Call& call) {
    Dict& entries = call.self.asDict();
    if (entries.empty())
        raise("{}() finds the {} empty", call.name, call.self.typeName());
    const Value key = std::prev(entries.end())->first;
    const Value value = entries.erase(key);
    return call.self.isSet() ? key : Value::tuple({key, value});
}

Value setDefault(const Call& call) {
    Value value = getFromMapping(call);
    call.self.asDict().set(call.bind({"key", "default"})[0], value);
    return value;
}

Value updateDict(const Call& call) {
    const Dict added = toDict(call.arguments);
    Budget::requireItems(call.self.asDict().size() + added.size(), 2);
    const std::size_t before = call.self.asDict().size();
    call.self.asDict().update(added);
    Budget::allocated((call.self.asDict().size() - before) * sizeof(Dict::Entry));
    return nullptr;
}

Value dictFromKeys(const Call& call) {
    const auto [keys, value] = call.bind({"iterable", "value"}, 1);
    Dict entries;
    for (const Value& key : toList(keys))
        entries.set(hashable(key), orDefault(value, nullptr));
    return entries;
}

constexpr Builtin mappingMethodList[] = {
    {"copy", [](const Call& call) -> Value { return toDict(call.self); }},
    {"get", getFromMapping},
    {"items", [](const Call& call) { return Value(pairsOf(toDict(call.self)), Flavour::Items); }},
    {"keys", [](const Call& call) { return Value(toList(call.self), Flavour::Keys); }},
    {"values", valuesOfMapping},
};

constexpr Builtin dictMethodList[] = {
    {"clear", clearCollection}, {"fromkeys", dictFromKeys},          {"pop", popKey},
    {"popitem", popLastEntry},  {"setdefault", watched<setDefault>}, {"update", watched<updateDict>},
};

Value setOfItems(const Value& iterable) {
    const List members = toList(iterable);
    std::ranges::for_each(members, hashable);
    return Value::set(members);
}

List membersWhere(const Value& set, const Value& other, bool inOther) {
    List members = toList(set);
    std::erase_if(members, [&](const Value& member) { return other.asDict().contains(member) != inOther; });
    return members;
}

/// union, intersection, difference and symmetric_difference, and the forms of them that update in place.
Value combineSets(const Call& call) {
    Value result = setOfItems(call.self);
    for (const Value& argument : call.arguments.positional) {
        const Value other = setOfItems(argument);
        const bool isUnion = call.name == "union" || call.name == "update";
        List members =
            isUnion ? toList(result) : membersWhere(result, other, call.name.starts_with("intersection"));
        if (isUnion || call.name.starts_with("symmetric"))
            std::ranges::copy(membersWhere(other, result, false), std::back_inserter(members));
        result = Value::set(members);
    }
    if (!call.name.ends_with("update"))
        return result;
    call.self.asDict() = std::move(result.asDict());
    return nullptr;
}

Value addMember(const Call& call) {
    call.self.asDict().set(hashable(call.only()), nullptr);
    return nullptr;
}

Value removeMember(const Call& call) {
    if (call.self.asDict().erase(hashable(call.only())).isMissing() && call.name == "remove")
        raise("{} is not in the set", call.only().repr());
    return nullptr;
}

constexpr Builtin setMethodList[] = {
    {"add", watched<addMember>},
    {"clear", clearCollection},
    {"copy", [](const Call& call) { return setOfItems(call.self); }},
    {"difference", combineSets},
    {"difference_update", combineSets},
    {"discard", removeMember},
    {"intersection", combineSets},
    {"intersection_update", combineSets},
    {"isdisjoint",
     [](const Call& call) -> Value {
         return membersWhere(call.self, setOfItems(call.only()), true).empty();
     }},
    {"issubset", [](const Call& call) -> Value { return order(call.self, setOfItems(call.only())) <= 0; }},
    {"issuperset", [](const Call& call) -> Value { return order(call.self, setOfItems(call.only())) >= 0; }},
    {"pop", popLastEntry},
    {"remove", removeMember},
    {"symmetric_difference", combineSets},
    {"symmetric_difference_update", watched<combineSets>},
    {"union", combineSets},
    {"update", watched<combineSets>},
};

Value bitLength(const Call& call) {
    const auto bits = static_cast<std::uint64_t>(integerOf(call.self));
    return std::bit_width(call.self.asInt() < 0 ? 0 - bits : bits);
}

constexpr Builtin numberMethodList[] = {
    {"bit_length", bitLength},
    {"is_integer", [](const Call& call) -> Value { return std::fmod(call.self.asFloat(), 1.0) == 0; }},
};

} // namespace

const Builtin* findMethod(const Value& value, std::string_view name) {
    static const BuiltinTable strings{stringMethods(), stringPredicates()};
    static const BuiltinTable lists{sequenceMethodList, listMethodList};
    static const BuiltinTable tuples{sequenceMethodList};
    static const BuiltinTable mappings{mappingMethodList};
    static const BuiltinTable dicts{mappingMethodList, dictMethodList};
    static const BuiltinTable sets{setMethodList};
    static const BuiltinTable numbers{numberMethodList};
    const BuiltinTable* table = value.isString()                                       ? &strings
                                : value.isDict()                                       ? &dicts
                                : value.isList() && value.flavour() == Flavour::Plain  ? &lists
                                : value.isTuple() || value.flavour() == Flavour::Range ? &tuples
                                : value.isSet()                                        ? &sets
                                : value.isNumber()                                     ? &numbers
                                : isMapping(value)                                     ? &mappings
                                                                                       : nullptr;
    return table ? table->find(name) : nullptr;
}

} // namespace daybook::jinja
