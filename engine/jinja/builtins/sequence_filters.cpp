#include "base/text.h"
#include "jinja/builtins/builtins.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"
#include "jinja/python/methods.h"
#include "jinja/python/unicode.h"

#include <QRandomGenerator>

#include <algorithm>

namespace daybook::jinja {
namespace {

Value generator(List items) {
    return {std::move(items), Flavour::Generator};
}

/// Follows a filter's `attribute`, such as `config.tags.0`, into each item.
List attributesOf(const Call& call, List items, const Value& attribute, const Value& fallback = {}) {
    if (attribute.isNull())
        return items;
    List path;
    if (attribute.isString())
        for (const std::string_view part : split(attribute.asString(), ".")) {
            const std::optional<std::int64_t> index = parseInteger(part);
            path.push_back(index && *index >= 0 ? Value(*index) : Value(part));
        }
    else
        path.push_back(attribute);
    for (Value& item : items)
        for (const Value& key : path) {
            Budget::spend(1);
            if (!item.isUndefined() || !call.render.options().lenientUndefined)
                item = getItem(item, key);
            if (item.isUndefined() && !fallback.isNull())
                item = fallback;
        }
    return items;
}

List foldedUnless(const Value& caseSensitive, List keys) {
    if (!caseSensitive.truthy())
        for (Value& key : keys)
            if (key.isString()) {
                Budget::spendOnText(key.asString().size());
                key = lowerCase(key.asString());
            }
    return keys;
}

/// Calls the filter or test that the argument at `position` names, with the arguments after it.
class NamedBuiltin {
public:
    NamedBuiltin(const Call& call, const BuiltinTable& table, std::string_view noun, std::size_t position)
        : m_render(call.render), m_rest(call.arguments) {
        if (position >= m_rest.positional.size())
            raise("{} needs the name of a {}", call.name, noun);
        const std::string name = m_rest.positional[position].str();
        m_builtin = table.find(name);
        if (!m_builtin)
            raise("There is no {} named '{}'", noun, name);
        m_rest.positional.erase(m_rest.positional.begin(),
                                m_rest.positional.begin() + static_cast<std::ptrdiff_t>(position) + 1);
    }

    Value operator()(const Value& item) const { return callBuiltin(*m_builtin, m_render, item, m_rest); }

private:
    Render& m_render;
    Arguments m_rest;
    const Builtin* m_builtin;
};

/// map, select and their kin take any false value, even none, as having no items.
List itemsIfAny(const Value& value) {
    return value.truthy() ? toList(value) : List();
}

Value mapFilter(const Call& call) {
    List items = itemsIfAny(call.self);
    if (call.arguments.positional.empty()) {
        const auto [attribute, fallback] = call.bind({"attribute", "default"}, 1);
        return generator(attributesOf(call, std::move(items), attribute, fallback));
    }
    if (!items.empty())
        std::ranges::transform(items, items.begin(), NamedBuiltin(call, filters(), "filter", 0));
    return generator(std::move(items));
}

Value selectFilter(const Call& call) {
    const List& positional = call.arguments.positional;
    const bool byAttribute = call.name.ends_with("attr");
    if (byAttribute && positional.empty())
        raise("{} needs the name of an attribute", call.name);
    const List items = itemsIfAny(call.self);
    List verdicts = attributesOf(call, items, byAttribute ? positional[0] : Value());
    if (const std::size_t testAt = byAttribute ? 1 : 0; positional.size() > testAt && !items.empty())
        std::ranges::transform(verdicts, verdicts.begin(), NamedBuiltin(call, tests(), "test", testAt));
    List chosen;
    for (std::size_t i = 0; i < items.size(); ++i)
        if (verdicts[i].truthy() == call.name.starts_with("select"))
            chosen.push_back(items[i]);
    return generator(std::move(chosen));
}

Value sortFilter(const Call& call) {
    const auto [reverse, caseSensitive, attribute] = call.bind({"reverse", "case_sensitive", "attribute"});
    const List items = toList(call.self);
    const Value attributes =
        attribute.isString() ? Value::listOf(split(attribute.asString(), ",")) : List{attribute};
    List keys(items.size());
    std::ranges::generate(keys, [] { return Value(List()); });
    for (const Value& one : attributes.asList()) {
        Budget::spend(items.size());
        const List column = foldedUnless(caseSensitive, attributesOf(call, items, one));
        for (std::size_t i = 0; i < items.size(); ++i)
            keys[i].asList().push_back(column[i]);
    }
    return sortedBy(items, keys, reverse.truthy());
}

Value dictSortFilter(const Call& call) {
    const auto [caseSensitive, by, reverse] = call.bind({"case_sensitive", "by", "reverse"});
    if (!isMapping(defined(call.self)))
        raise("dictsort needs a dict, not '{}'", call.self.typeName());
    if (!by.isMissing() && by != "key" && by != "value")
        raise("dictsort sorts by 'key' or by 'value'");
    const List pairs = pairsOf(toDict(call.self));
    return sortedBy(pairs, foldedUnless(caseSensitive, attributesOf(call, pairs, by == "value" ? 1 : 0)),
                    reverse.truthy());
}

Value uniqueFilter(const Call& call) {
    const auto [caseSensitive, attribute] = call.bind({"case_sensitive", "attribute"});
    const List items = toList(call.self);
    const List keys = foldedUnless(caseSensitive, attributesOf(call, items, attribute));
    Dict seen;
    List kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        seen.set(hashable(keys[i]), nullptr);
        if (seen.size() > kept.size())
            kept.push_back(items[i]);
    }
    return generator(std::move(kept));
}

Value noItem(const Call& call) {
    return Value::undefined(fmt::format("The sequence is empty, so it has no {} item", call.name));
}

Value extremeFilter(const Call& call) {
    const auto [caseSensitive, attribute] = call.bind({"case_sensitive", "attribute"});
    const List items = toList(call.self);
    const List keys = foldedUnless(caseSensitive, attributesOf(call, items, attribute));
    const auto best = std::ranges::min_element(keys, [&](const Value& a, const Value& b) {
        return call.name == "min" ? order(a, b) < 0 : order(a, b) > 0;
    });
    return items.empty() ? noItem(call) : items[best - keys.begin()];
}

Value groupByFilter(const Call& call) {
    const auto [attribute, fallback, caseSensitive] =
        call.bind({"attribute", "default", "case_sensitive"}, 1);
    List items = toList(call.self);
    items =
        sortedBy(items, foldedUnless(caseSensitive, attributesOf(call, items, attribute, fallback)), false);
    const List labels = attributesOf(call, items, attribute, fallback);
    const List keys = foldedUnless(caseSensitive, labels);
    List groups;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == 0 || keys[i] != keys[i - 1])
            groups.push_back(Value::tuple({labels[i], List()}, Flavour::Group));
        groups.back().asList()[1].asList().push_back(items[i]);
    }
    return groups;
}

Value pickFilter(const Call& call) {
    const Value list = call.self.isSequence() ? call.self : toList(call.self);
    List& items = list.asList();
    if (items.empty())
        return noItem(call);
    if (call.name == "random")
        return items[QRandomGenerator::global()->bounded(qint64{std::ssize(items)})];
    return call.name == "first" ? items.front() : items.back();
}

Value reverseFilter(const Call& call) {
    if (call.self.isString())
        return getSlice(call.self, {}, {}, -1);
    List items = toList(call.self);
    std::ranges::reverse(items);
    const bool isReversible = call.self.flavour() != Flavour::Generator && !call.self.isSet();
    return {std::move(items), isReversible ? Flavour::Generator : Flavour::Plain};
}

Value joinFilter(const Call& call) {
    const auto [separator, attribute] = call.bind({"d", "attribute"});
    return joined(attributesOf(call, toList(call.self), attribute), separator.str());
}

Value sumFilter(const Call& call) {
    const auto [attribute, start] = call.bind({"attribute", "start"});
    Value total = orDefault(start, 0);
    for (const Value& item : attributesOf(call, toList(call.self), attribute))
        total = calculate(Operator::Add, total, item);
    return total;
}

std::size_t positiveCount(const Call& call, const Value& count) {
    if (integerOf(count) <= 0)
        raise("{} needs a count above zero", call.name);
    return count.asInt();
}

Value batchFilter(const Call& call) {
    const auto [count, filler] = call.bind({"linecount", "fill_with"}, 1);
    const std::size_t size = positiveCount(call, count);
    List rows;
    for (const Value& item : toList(call.self)) {
        if (rows.empty() || rows.back().asList().size() == size)
            rows.emplace_back(List());
        rows.back().asList().push_back(item);
    }
    if (!rows.empty() && !filler.isNull()) {
        Budget::requireItems(size);
        Budget::spend(size);
        rows.back().asList().resize(size, filler);
    }
    return generator(std::move(rows));
}

Value sliceFilter(const Call& call) {
    const auto [count, filler] = call.bind({"slices", "fill_with"}, 1);
    const std::size_t slices = positiveCount(call, count);
    Budget::requireItems(slices, 2);
    Budget::spend(slices);
    const List items = toList(call.self);
    List columns;
    auto next = items.begin();
    for (std::size_t i = 0; i < slices; ++i) {
        const bool longer = i < items.size() % slices;
        const auto end = next + static_cast<std::ptrdiff_t>(items.size() / slices + (longer ? 1 : 0));
        columns.emplace_back(List(std::exchange(next, end), end));
        if (!longer && !filler.isNull())
            columns.back().asList().push_back(filler);
    }
    return generator(std::move(columns));
}

Value itemsFilter(const Call& call) {
    if (!call.self.isUndefined() && !isMapping(call.self))
        raise("items needs a dict, not '{}'", call.self.typeName());
    return generator(pairsOf(toDict(call.self)));
}

Value lengthFilter(const Call& call) {
    return lengthOf(call.self);
}

constexpr Builtin sequenceFilterList[] = {
    {"batch", batchFilter},       {"count", lengthFilter},
    {"dictsort", dictSortFilter}, {"first", pickFilter},
    {"groupby", groupByFilter},   {"items", itemsFilter},
    {"join", joinFilter},         {"last", pickFilter},
    {"length", lengthFilter},     {"list", [](const Call& call) -> Value { return toList(call.self); }},
    {"map", mapFilter},           {"max", extremeFilter},
    {"min", extremeFilter},       {"random", pickFilter},
    {"reject", selectFilter},     {"rejectattr", selectFilter},
    {"reverse", reverseFilter},   {"select", selectFilter},
    {"selectattr", selectFilter}, {"slice", sliceFilter},
    {"sort", sortFilter},         {"sum", sumFilter},
    {"unique", uniqueFilter},
};

} // namespace

std::span<const Builtin> sequenceFilters() {
    return sequenceFilterList;
}

} // namespace daybook::jinja
