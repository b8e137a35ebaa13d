#include "sql/scope.h"

#include <algorithm>

namespace daybook::sql {

std::size_t placedCount(const Fields& fields) {
    return std::ranges::find_if(fields, [](const Field& field) { return field.gap || field.adrift; }) -
           fields.begin();
}

const Field* findField(const Fields& fields, std::string_view name, Flavour flavour) {
    const auto found = std::ranges::find(fields, name, &Field::name);
    if (name.empty() || found == fields.end())
        return nullptr;
    // Of two columns of one name in a subquery, SQLite takes the first. The others refuse the query.
    const bool mayBeHidden =
        flavour == Flavour::Sqlite && std::any_of(fields.begin(), found, [&](const Field& field) {
            return field.gap && field.source == found->source;
        });
    return mayBeHidden ? nullptr : &*found;
}

Fields renamed(Fields fields, const std::vector<std::string>& names) {
    const std::size_t placed = placedCount(fields);
    if (names.size() > placed) {
        fields.resize(placed);
        fields.resize(names.size());
        fields.push_back({.gap = true});
    }
    for (std::size_t i = 0; i < names.size(); ++i)
        fields[i].name = names[i];
    return fields;
}

const Fields* Scope::item(std::string_view alias) const {
    const auto found = std::ranges::find_if(items, [&](const auto& named) { return named.first == alias; });
    return found == items.end() ? nullptr : &found->second;
}

const Field* Scope::find(const std::vector<std::string>& name, Flavour flavour) const {
    const Fields* fields = name.size() == 1 ? &star : name.size() == 2 ? item(name.front()) : nullptr;
    return fields ? findField(*fields, name.back(), flavour) : nullptr;
}

void Scope::link(int source, int otherSource) {
    const auto islandOf = [&](int wanted) {
        return std::ranges::find_if(islands,
                                    [&](const std::set<int>& island) { return island.contains(wanted); });
    };
    const auto one = islandOf(source);
    const auto other = islandOf(otherSource);
    if (one == islands.end() || other == islands.end() || one == other)
        return;
    one->merge(*other);
    islands.erase(other);
}

void Scope::allowNulls() {
    const auto allow = [](Fields& fields) {
        for (Field& field : fields) {
            if (field.time)
                field.time->mayBeNull = true;
        }
    };
    allow(star);
    for (auto& [alias, fields] : items)
        allow(fields);
}

} // namespace daybook::sql
