#include "jinja/dict.h"

#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"

#include <bit>

namespace daybook::jinja {
namespace {

constexpr std::size_t maxScannedEntries = 12;

} // namespace

Dict::Dict(std::initializer_list<Entry> entries) {
    m_entries.reserve(entries.size());
    for (const auto& [key, value] : entries)
        set(key, value);
}

template <class Hash, class Matches>
const Dict::Entry* Dict::search(Hash hash, Matches matches) const {
    if (m_slots.empty()) {
        for (const Entry& entry : m_entries)
            if (matches(entry.first))
                return &entry;
        return nullptr;
    }
    const std::size_t mask = m_slots.size() - 1;
    for (std::size_t slot = hash() & mask; m_slots[slot] != 0; slot = (slot + 1) & mask)
        if (const Entry& entry = m_entries[m_slots[slot] - 1]; matches(entry.first))
            return &entry;
    return nullptr;
}

const Dict::Entry* Dict::entryFor(const Value& key) const {
    return search([&] { return hashOf(key); },
                  [&](const Value& other) { return other.isSameAs(key) || other == key; });
}

const Value* Dict::find(const Value& key) const {
    const Entry* entry = entryFor(key);
    return entry ? &entry->second : nullptr;
}

const Value* Dict::findText(std::string_view key) const {
    const Entry* entry =
        search([&] { return std::hash<std::string_view>()(key); },
               [&](const Value& other) { return other.isString() && other.asString() == key; });
    return entry ? &entry->second : nullptr;
}

Value Dict::get(std::string_view key) const {
    const Value* value = findText(key);
    return value ? *value : Value();
}

void Dict::set(Value key, Value value) {
    if (const Entry* entry = entryFor(key)) {
        m_entries[entry - m_entries.data()].second = std::move(value);
        return;
    }
    m_entries.emplace_back(std::move(key), std::move(value));
    if (size() * 2 <= m_slots.size())
        index(size() - 1);
    else if (size() > maxScannedEntries)
        reindex();
}

void Dict::update(const Dict& other) {
    if (&other != this)
        for (const auto& [key, value] : other)
            set(key, value);
}

Value Dict::erase(const Value& key) {
    const Entry* entry = entryFor(key);
    if (!entry)
        return {};
    Budget::spend(size() / 2);
    Value value = entry->second;
    m_entries.erase(m_entries.begin() + (entry - m_entries.data()));
    reindex();
    return value;
}

List Dict::keys() const {
    List keys;
    keys.reserve(size());
    for (const Entry& entry : m_entries)
        keys.push_back(entry.first);
    return keys;
}

void Dict::index(std::size_t entry) {
    const std::size_t mask = m_slots.size() - 1;
    std::size_t slot = hashOf(m_entries[entry].first) & mask;
    while (m_slots[slot] != 0)
        slot = (slot + 1) & mask;
    m_slots[slot] = static_cast<std::uint32_t>(entry + 1);
}

void Dict::reindex() {
    m_slots.assign(size() > maxScannedEntries ? std::bit_ceil(size() * 3) : 0, 0);
    if (!m_slots.empty())
        for (std::size_t entry = 0; entry < size(); ++entry)
            index(entry);
}

} // namespace daybook::jinja
