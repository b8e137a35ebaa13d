#pragma once

#include <map>
#include <vector>

namespace daybook {

template <class T, class Range>
void append(std::vector<T>& items, const Range& more) {
    items.insert(items.end(), more.begin(), more.end());
}

/// Null if the map lacks the key.
template <class Key, class Value>
const Value* entryAt(const std::map<Key, Value>& entries, const Key& key) {
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : &found->second;
}

/// A zero or empty value if the map lacks the key.
template <class Key, class Value>
Value valueAt(const std::map<Key, Value>& entries, const Key& key) {
    const Value* found = entryAt(entries, key);
    return found ? *found : Value();
}

} // namespace daybook
