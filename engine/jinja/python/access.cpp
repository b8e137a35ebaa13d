#include "jinja/python/access.h"

#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"
#include "jinja/python/methods.h"
#include "jinja/python/text_builder.h"
#include "jinja/python/unicode.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

bool isIndexable(const Value& value) {
    return isPlainSequence(value) || value.flavour() == Flavour::Range;
}

Value lacking(const Value& owner, const Value& key) {
    const std::string subject = owner.isNone() ? "None" : fmt::format("{} object", owner.typeName());
    return Value::undefined(
        fmt::format("'{}' has no {} {}", subject, key.isString() ? "attribute" : "element", key.repr()));
}

Value characterAt(std::string_view text, std::int64_t index) {
    Budget::spendOnText(text.size());
    if (index < 0)
        index += static_cast<std::int64_t>(characterCount(text));
    if (index < 0)
        return {};
    const std::string_view rest = text.substr(offsetOfCharacter(text, index));
    return rest.empty() ? Value() : Value(rest.substr(0, offsetOfCharacter(rest, 1)));
}

Value ownItem(const Value& value, const Value& key) {
    if (value.isDict()) {
        const Value* found = value.asDict().find(key);
        return found ? *found : Value();
    }
    if (value.isObject())
        return orRaise(value.as()->item(key));
    if (!key.isInteger())
        return {};
    if (value.isString())
        return characterAt(value.asString(), key.asInt());
    if (!isIndexable(value))
        return {};
    const List& items = value.asList();
    const std::int64_t index = key.asInt() < 0 ? key.asInt() + std::ssize(items) : key.asInt();
    return index >= 0 && index < std::ssize(items) ? items[index] : Value();
}

class BoundMethod final : public Object {
public:
    BoundMethod(const Builtin& method, const Value& self) : m_method(method), m_self(List{self}) {}

    std::string_view typeName() const override { return "function"; }
    bool isCallable() const override { return true; }
    std::vector<const Value*> held() const override { return {&m_self}; }

    Result<Value> call(Render& render, const Arguments& arguments) override {
        return callBuiltin(m_method, render, m_self.asList().front(), arguments);
    }

private:
    const Builtin& m_method;
    Value m_self; ///< In a list, which is freed without recursion however deep it goes.
};

struct SliceBounds {
    std::int64_t start;
    std::int64_t count;
    std::int64_t step;
};

SliceBounds sliceBounds(std::int64_t size, const Value& start, const Value& stop, const Value& stride) {
    const auto isOpen = [](const Value& bound) { return bound.isNone() || bound.isMissing(); };
    const std::int64_t step = isOpen(stride) ? 1 : std::clamp(integerOf(stride), -size - 1, size + 1);
    if (step == 0)
        raise("A slice's step cannot be zero");
    const std::int64_t low = step > 0 ? 0 : -1;
    const std::int64_t high = size + low;
    const auto place = [&](const Value& bound, std::int64_t open) {
        if (isOpen(bound))
            return open;
        const std::int64_t index = integerOf(bound);
        return std::clamp(index < 0 ? index + size : index, low, high);
    };
    const std::int64_t from = place(start, step > 0 ? low : high);
    const std::int64_t to = place(stop, step > 0 ? high : low);
    const std::int64_t distance = step > 0 ? to - from : from - to;
    return {from, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0, step};
}

Value sliceOfText(const Value& value, const SliceBounds& bounds) {
    const std::string_view text = value.asString();
    if (bounds.step == 1) {
        const std::string_view rest = text.substr(offsetOfCharacter(text, bounds.start));
        return partOf(value, rest.substr(0, offsetOfCharacter(rest, bounds.count)));
    }
    Budget::requireItems(text.size() / 2);
    Budget::spend(text.size() / 4);
    const std::vector<std::string_view> all = characters(text);
    std::string result;
    for (std::int64_t i = 0; i < bounds.count; ++i)
        result += all[bounds.start + i * bounds.step];
    return result;
}

} // namespace

const Value& defined(const Value& value) {
    if (value.isUndefined())
        raise("{}", value.complaint());
    return value; // NOLINT(bugprone-return-const-ref-from-parameter): used within the expression.
}

std::int64_t integerOf(const Value& value) {
    if (!defined(value).isInteger())
        raise("Expected a whole number, not '{}'", value.typeName());
    return value.asInt();
}

double numberOf(const Value& value) {
    if (!defined(value).isNumber())
        raise("Expected a number, not '{}'", value.typeName());
    return value.asFloat();
}

const std::string& textOf(const Value& value) {
    if (!defined(value).isString())
        raise("Expected a string, not '{}'", value.typeName());
    return value.asString();
}

Value ownAttribute(const Value& value, std::string_view name) {
    if (defined(value).isObject())
        if (Value found = orRaise(value.as()->attribute(name)); !found.isMissing())
            return found;
    if (value.flavour() == Flavour::Group && (name == "grouper" || name == "list"))
        return value.asList()[name == "list" ? 1 : 0];
    if (value.isNumber() && name == "real")
        return value;
    const Builtin* method = findMethod(value, name);
    return method ? Value(std::make_shared<BoundMethod>(*method, value)) : Value();
}

Value getAttribute(const Value& value, std::string_view name) {
    Value found = ownAttribute(value, name);
    if (found.isMissing())
        found = value.isDict() ? value.get(name) : value.isObject() ? ownItem(value, name) : Value();
    return found.isMissing() ? lacking(value, name) : found;
}

Value getItem(const Value& value, const Value& key) {
    Value found = ownItem(defined(value), key);
    if (found.isMissing() && key.isString())
        found = ownAttribute(value, key.asString());
    return found.isMissing() ? lacking(value, key) : found;
}

Value getSlice(const Value& value, const Value& start, const Value& stop, const Value& step) {
    if (defined(value).isString())
        return sliceOfText(value, sliceBounds(lengthOf(value), start, stop, step));
    if (value.isObject() && isIterable(value))
        return getSlice(toList(value), start, stop, step);
    if (!isIndexable(value))
        raise("A '{}' object cannot be sliced", value.typeName());
    const SliceBounds bounds = sliceBounds(lengthOf(value), start, stop, step);
    Budget::spend(bounds.count / 4);
    List items;
    items.reserve(bounds.count);
    for (std::int64_t i = 0; i < bounds.count; ++i)
        items.push_back(value.asList()[bounds.start + i * bounds.step]);
    return value.isTuple() ? Value::tuple(std::move(items)) : Value(std::move(items), value.flavour());
}

bool isPlainSequence(const Value& value) {
    return value.isTuple() || (value.isList() && value.flavour() == Flavour::Plain);
}

bool isIterable(const Value& value) {
    return value.isObject() ? value.as()->isMapping() || value.as()->iterate()
                            : !value.isNone() && !value.isNumber();
}

bool isMapping(const Value& value) {
    return value.isDict() || (value.isObject() && value.as()->isMapping());
}

List toList(const Value& value) {
    std::optional<List> items;
    if (value.isUndefined()) {
        items.emplace();
    } else if (value.isSequence()) {
        items = value.flavour() == Flavour::Generator ? std::exchange(value.asList(), {}) : value.asList();
    } else if (value.isDict() || value.isSet()) {
        items = value.asDict().keys();
    } else if (value.isString()) {
        Budget::requireItems(value.asString().size(), 2);
        const std::vector<std::string_view> all = characters(value.asString());
        items.emplace(all.begin(), all.end());
    } else if (value.isObject()) {
        items = value.as()->iterate();
    }
    if (!items)
        raise("'{}' object is not iterable", value.typeName());
    Budget::spend(items->size());
    return std::move(*items);
}

Dict toDict(const Value& value) {
    if (value.isDict()) {
        Budget::spend(value.asDict().size());
        return value.asDict();
    }
    Dict entries;
    for (const Value& item : toList(value)) {
        const List pair = isMapping(value) ? List{item, getItem(value, item)} : toList(item);
        if (pair.size() != 2)
            raise("A dict is made of pairs, and {} is not one", item.repr());
        entries.set(hashable(pair[0]), pair[1]);
    }
    return entries;
}

Dict toDict(const Arguments& arguments) {
    if (arguments.positional.size() > 1)
        raise("Expected at most one argument without a name");
    Dict entries = arguments.positional.empty() ? Dict() : toDict(defined(arguments.positional.front()));
    for (const auto& [name, value] : arguments.keywords)
        entries.set(name, value);
    return entries;
}

List pairsOf(const Dict& entries) {
    Budget::spend(entries.size());
    List pairs;
    pairs.reserve(entries.size());
    for (const auto& [key, value] : entries)
        pairs.push_back(Value::tuple({key, value}));
    return pairs;
}

std::int64_t lengthOf(const Value& value) {
    if (value.isString()) {
        Budget::spendOnText(value.asString().size() / 4);
        return static_cast<std::int64_t>(characterCount(value.asString()));
    }
    if (value.isSequence() && value.flavour() != Flavour::Generator)
        return std::ssize(value.asList());
    if (value.isDict() || value.isSet())
        return std::ssize(value.asDict());
    if (value.isList() || !isIterable(value))
        raise("A '{}' object has no length", value.typeName());
    return std::ssize(toList(value));
}

bool contains(const Value& container, const Value& item) {
    if (container.isString()) {
        Budget::spendOnText(container.asString().size());
        return findText(container.asString(), textOf(item)) != std::string_view::npos;
    }
    if (container.isDict() || container.isSet())
        return container.asDict().contains(hashable(item));
    if (isMapping(container))
        return !ownItem(container, item).isMissing();
    const auto holds = [&](const List& items) { return std::ranges::find(items, item) != items.end(); };
    return container.isSequence() ? holds(container.asList()) : holds(toList(container));
}

} // namespace daybook::jinja
