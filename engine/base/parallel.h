#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace daybook {

/// Calls `work(i)` for each i below `count`, on up to `threads` threads including this one, and waits.
template <class Work>
void parallelFor(std::size_t count, Work work, std::size_t threads = std::thread::hardware_concurrency()) {
    std::atomic<std::size_t> next = 0;
    const auto drain = [&] {
        for (std::size_t i = next++; i < count; i = next++)
            work(i);
    };
    std::vector<std::jthread> workers;
    for (std::size_t i = 1; i < std::min(threads, count); ++i)
        workers.emplace_back(drain);
    drain();
}

} // namespace daybook
