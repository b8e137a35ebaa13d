#pragma once

#include "jinja/value.h"

namespace daybook::jinja {

/// Frees the values that hold themselves, which counting references never does: `list.append(list)`.
/// When it is destroyed, it empties each container that it can reach from those it watches, and that nothing
/// else can reach.
class CycleCollector {
public:
    CycleCollector() = default;
    ~CycleCollector();
    CycleCollector(const CycleCollector&) = delete;
    CycleCollector& operator=(const CycleCollector&) = delete;

    /// To be told of each list, dict or set that is given an item after it was made.
    void watch(const Value& container);

private:
    struct Watched {
        std::weak_ptr<void> heap;
        const void* address = nullptr;
        Value::Type type = Value::Type::List;
    };
    class Graph;

    void forgetFreed();

    std::vector<Watched> m_watched;
};

} // namespace daybook::jinja
