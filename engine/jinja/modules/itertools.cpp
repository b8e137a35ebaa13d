#include "jinja/modules/parts.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/budget.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

/// Iterators are made whole. An endless one, which a template must cut short anyway, ends after this many
/// items.
constexpr std::int64_t endlessLength = 100'000;

template <class ItemAt>
Value iteratorOf(std::int64_t length, ItemAt itemAt) {
    Budget::requireItems(std::max<std::int64_t>(length, 0));
    List items;
    for (std::int64_t i = 0; i < length; ++i) {
        Budget::spend(1);
        items.push_back(itemAt(i));
    }
    return {std::move(items), Flavour::Generator};
}

std::vector<List> listsOf(const List& iterables) {
    std::vector<List> lists;
    std::ranges::transform(iterables, std::back_inserter(lists), toList);
    return lists;
}

Value countFrom(const Call& call) {
    const auto given = call.bind({"start", "step"});
    return iteratorOf(endlessLength, [&](std::int64_t i) {
        return calculate(Operator::Add, orDefault(given[0], 0),
                         calculate(Operator::Multiply, orDefault(given[1], 1), i));
    });
}

Value cycleThrough(const Call& call) {
    const List items = toList(call.only("iterable"));
    return iteratorOf(items.empty() ? 0 : endlessLength,
                      [&](std::int64_t i) { return items[i % std::ssize(items)]; });
}

Value repeatItem(const Call& call) {
    const auto given = call.bind({"object", "times"}, 1);
    return iteratorOf(integerOf(orDefault(given[1], endlessLength)), [&](std::int64_t) { return given[0]; });
}

Value accumulate(const Call& call) {
    const auto [iterable, combine, initial] = call.bind({"iterable", "func", "initial"}, 1);
    List totals = toList(iterable);
    if (!initial.isNull())
        totals.insert(totals.begin(), initial);
    for (std::size_t i = 1; i < totals.size(); ++i) {
        Budget::spend(1);
        totals[i] = combine.isNull()
                        ? calculate(Operator::Add, totals[i - 1], totals[i])
                        : orRaise(call.render.call(combine, {.positional = {totals[i - 1], totals[i]}}));
    }
    return {std::move(totals), Flavour::Generator};
}

Value chained(const List& iterables) {
    List items;
    for (const Value& iterable : iterables) {
        std::ranges::move(toList(iterable), std::back_inserter(items));
        Budget::requireItems(items.size());
    }
    return {std::move(items), Flavour::Generator};
}

Value compress(const Call& call) {
    const auto [data, selectors] = call.bind({"data", "selectors"}, 2);
    const List items = toList(data);
    const List wanted = toList(selectors);
    List chosen;
    for (std::size_t i = 0; i < std::min(items.size(), wanted.size()); ++i)
        if (wanted[i].truthy())
            chosen.push_back(items[i]);
    return {std::move(chosen), Flavour::Generator};
}

Value sliceIterable(const Call& call) {
    const auto [iterable, first, second, step] = call.bind({"iterable", "start", "stop", "step"}, 2);
    const Value slice =
        getSlice(toList(iterable), second.isMissing() ? Value() : first, orDefault(second, first), step);
    return {slice.asList(), Flavour::Generator};
}

Value starMap(const Call& call) {
    const auto given = call.bind({"function", "iterable"}, 2);
    const List rows = toList(given[1]);
    return iteratorOf(std::ssize(rows), [&](std::int64_t i) {
        return orRaise(call.render.call(given[0], {.positional = toList(rows[i])}));
    });
}

Value tee(const Call& call) {
    const auto [iterable, count] = call.bind({"iterable", "n"}, 1);
    const Value items = toList(iterable);
    return Value::tuple(
        toList(iteratorOf(integerOf(orDefault(count, 2)), [&](std::int64_t) { return chained({items}); })));
}

Value zipLongest(const Call& call) {
    const std::vector<List> lists = listsOf(call.arguments.positional);
    const Value filler = orDefault(call.arguments.keyword("fillvalue"), nullptr);
    std::int64_t longest = 0;
    for (const List& list : lists)
        longest = std::max(longest, std::ssize(list));
    return iteratorOf(longest, [&](std::int64_t i) {
        List row;
        for (const List& list : lists)
            row.push_back(i < std::ssize(list) ? list[i] : filler);
        return Value::tuple(std::move(row));
    });
}

using Picks = std::vector<std::size_t>;

/// Each way to pick one item from each pool in turn, such that `allows(earlier picks, index)` for every pick.
template <class Allows>
void addSelections(const std::vector<const List*>& pools, Allows allows, Picks& picks, List& rows) {
    const Budget::Level level;
    if (picks.size() == pools.size()) {
        List row;
        for (std::size_t i = 0; i < picks.size(); ++i)
            row.push_back((*pools[i])[picks[i]]);
        rows.push_back(Value::tuple(std::move(row)));
        return;
    }
    for (std::size_t index = 0; index < pools[picks.size()]->size(); ++index) {
        Budget::spend(1);
        if (!allows(picks, index))
            continue;
        picks.push_back(index);
        addSelections(pools, allows, picks, rows);
        picks.pop_back();
    }
}

template <class Allows>
Value selections(const std::vector<List>& lists, std::int64_t times, Allows allows) {
    if (times < 0)
        raise("The length of a selection cannot be negative");
    Budget::requireItems(lists.size() + 1, times);
    std::vector<const List*> pools;
    for (; times > 0; --times)
        for (const List& list : lists)
            pools.push_back(&list);
    Budget::spend(pools.size());
    Picks picks;
    List rows;
    addSelections(pools, allows, picks, rows);
    return {std::move(rows), Flavour::Generator};
}

Value cartesianProduct(const Call& call) {
    return selections(listsOf(call.arguments.positional),
                      integerOf(orDefault(call.arguments.keyword("repeat"), 1)),
                      [](const Picks&, std::size_t) { return true; });
}

Value arrangements(const Call& call) {
    const bool ordered = call.name == "permutations";
    const auto [iterable, length] = call.bind({"iterable", "r"}, ordered ? 1 : 2);
    const List items = toList(iterable);
    return selections({items}, length.isNull() ? std::ssize(items) : integerOf(length),
                      [&](const Picks& picks, std::size_t index) {
                          if (ordered)
                              return std::ranges::find(picks, index) == picks.end();
                          return picks.empty() || index > picks.back() ||
                                 (index == picks.back() && call.name != "combinations");
                      });
}

constexpr Builtin itertoolsFunctions[] = {
    {"accumulate", accumulate},
    {"chain", [](const Call& call) { return chained(call.arguments.positional); }},
    {"combinations", arrangements},
    {"combinations_with_replacement", arrangements},
    {"compress", compress},
    {"count", countFrom},
    {"cycle", cycleThrough},
    {"islice", sliceIterable},
    {"permutations", arrangements},
    {"product", cartesianProduct},
    {"repeat", repeatItem},
    {"starmap", starMap},
    {"tee", tee},
    {"zip_longest", zipLongest},
};

} // namespace

Value itertoolsModule() {
    return record("module", functionsOf(itertoolsFunctions));
}

} // namespace daybook::jinja
