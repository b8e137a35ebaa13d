#include "jinja/cycles.h"

#include "jinja/object.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace daybook::jinja {
namespace {

/// Calls `visit` with each container and object that the value holds itself.
template <class Visit>
void forEachHeld(const Value& value, Visit visit) {
    const auto offer = [&](const Value& held) {
        if (held.isSequence() || held.isDict() || held.isSet() || held.isObject())
            visit(held);
    };
    if (value.isSequence()) {
        std::ranges::for_each(value.asList(), offer);
    } else if (value.isObject()) {
        for (const Value* held : value.as()->held())
            offer(*held);
    } else {
        for (const auto& [key, item] : value.asDict()) {
            offer(key);
            offer(item);
        }
    }
}

} // namespace

/// Values, with how often they hold each other. One with more holders than that is still in use.
class CycleCollector::Graph {
public:
    void add(const Value& start) {
        nodeOf(start);
        while (!m_unvisited.empty())
            forEachHeld(takeUnvisited().value, [&](const Value& held) { ++nodeOf(held).holders; });
    }

    void emptyUnused() {
        for (auto& [address, node] : m_nodes) {
            if (node.value.m_heap.use_count() > node.holders)
                markUsed(node);
        }
        while (!m_unvisited.empty())
            forEachHeld(takeUnvisited().value, [&](const Value& held) { markUsed(nodeOf(held)); });
        for (const auto& [address, node] : m_nodes) {
            if (node.used || node.value.isObject())
                continue;
            if (node.value.isSequence())
                node.value.asList().clear();
            else
                node.value.asDict() = {};
        }
    }

private:
    struct Node {
        Value value;
        long holders = 1; ///< This node is one.
        bool used = false;
    };

    Node& nodeOf(const Value& value) {
        const auto [entry, isNew] = m_nodes.try_emplace(value.m_heap.get(), Node{value});
        if (isNew)
            m_unvisited.push_back(&entry->second);
        return entry->second;
    }

    void markUsed(Node& node) {
        if (!std::exchange(node.used, true))
            m_unvisited.push_back(&node);
    }

    const Node& takeUnvisited() {
        const Node& node = *m_unvisited.back();
        m_unvisited.pop_back();
        return node;
    }

    std::unordered_map<const void*, Node> m_nodes;
    std::vector<const Node*> m_unvisited;
};

CycleCollector::~CycleCollector() {
    Graph graph;
    for (const Watched& watched : m_watched) {
        Value container;
        container.m_type = watched.type;
        container.m_heap = watched.heap.lock();
        if (container.m_heap)
            graph.add(container);
    }
    graph.emptyUnused();
}

void CycleCollector::watch(const Value& container) {
    if (!m_watched.empty() && m_watched.back().address == container.m_heap.get())
        return;
    if (m_watched.size() == m_watched.capacity())
        forgetFreed();
    m_watched.push_back({container.m_heap, container.m_heap.get(), container.type()});
}

/// Repeats go too, and there is then room for as many again.
void CycleCollector::forgetFreed() {
    std::erase_if(m_watched, [](const Watched& watched) { return watched.heap.expired(); });
    std::ranges::sort(m_watched, {}, &Watched::address);
    m_watched.erase(std::ranges::unique(m_watched, {}, &Watched::address).begin(), m_watched.end());
    m_watched.reserve(2 * m_watched.size() + 64);
}

} // namespace daybook::jinja
