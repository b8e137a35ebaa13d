#pragma once

#include "jinja/render.h"

namespace daybook::jinja {

/// What the renders on this thread have used of their limits. Outside a render nothing is refused.
class Budget {
public:
    /// Puts the limits in force while it lives, unless a render further out already has.
    class Scope {
    public:
        explicit Scope(const Options& options);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        bool m_outermost;
    };

    /// One step, and one level of the interpreter's own recursion while it lives.
    class Level {
    public:
        Level() {
            spend(1);
            if (current.m_levels >= maxLevels)
                refuseDepth();
            ++current.m_levels;
        }
        ~Level() { --current.m_levels; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
    };

    /// One macro call or nested render while it lives.
    class Call {
    public:
        Call();
        ~Call() { --current.m_calls; }
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;
    };

    static void spend(std::size_t steps) {
        current.m_steps += static_cast<std::int64_t>(steps);
        if (current.m_steps >= current.m_nextCheck)
            current.check();
    }
    /// For work that goes through a text byte by byte.
    static void spendOnText(std::size_t bytes) { spend(bytes / 32); }

    /// These two never raise: an excess is found at the next step.
    static void allocated(std::size_t bytes) {
        current.m_heldBytes += static_cast<std::int64_t>(bytes);
        current.m_steps += static_cast<std::int64_t>(bytes / 512);
    }
    static void freed(std::size_t bytes) { current.m_heldBytes -= static_cast<std::int64_t>(bytes); }

    /// To be asked before making a text or a list of a size that a template chose.
    static void requireText(std::size_t bytes, std::size_t times = 1);
    static void requireItems(std::size_t count, std::size_t times = 1);

private:
    /// Each takes under a kilobyte of stack in an optimised build.
    static constexpr int maxLevels = 1500;

    void check();
    [[noreturn]] static void refuseDepth();

    static thread_local constinit Budget current;

    const Options* m_options = nullptr;
    std::int64_t m_steps = 0;
    std::int64_t m_nextCheck = 0;
    std::int64_t m_heldBytes = 0;
    int m_levels = 0;
    int m_calls = 0;
};

} // namespace daybook::jinja
