#pragma once

#include "jinja/value.h"

#include <initializer_list>
#include <utility>

namespace daybook::jinja {

/// Python's dict: entries stay in the order in which their keys were first set.
class Dict {
public:
    using Entry = std::pair<Value, Value>;

    Dict() = default;
    Dict(std::initializer_list<Entry> entries);

    /// Null if absent. The pointer lasts until the dict next changes.
    const Value* find(const Value& key) const;
    /// By a string key, without making a Value of it.
    const Value* findText(std::string_view key) const;
    /// Missing if absent.
    Value get(std::string_view key) const;
    bool contains(const Value& key) const { return find(key) != nullptr; }

    void set(Value key, Value value);
    void update(const Dict& other);
    /// Gives the value that the key had; missing if it had none.
    Value erase(const Value& key);

    List keys() const;
    std::size_t size() const { return m_entries.size(); }
    bool empty() const { return m_entries.empty(); }
    auto begin() const { return m_entries.begin(); }
    auto end() const { return m_entries.end(); }

private:
    template <class Hash, class Matches>
    const Entry* search(Hash hash, Matches matches) const;
    const Entry* entryFor(const Value& key) const;
    void index(std::size_t entry);
    void reindex();

    std::vector<Entry> m_entries;
    /// An open hash table of entry numbers from 1. Empty while a scan is faster.
    std::vector<std::uint32_t> m_slots;
};

} // namespace daybook::jinja
