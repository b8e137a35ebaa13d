#pragma once

#include "support/project.h"

#include <random>

namespace daybook::test {

/// A seeded series of choices, and the story of the runs that were made by them.
class Dice {
public:
    explicit Dice(unsigned seed) : m_random(seed) {}

    /// Both inclusive.
    int between(int least, int most) { return least + static_cast<int>(m_random() % (most - least + 1)); }
    RunRequest anyRequest();
    /// Most runs meet an error, a deadlock, a lost connection or a stop at one of their statements.
    void runWithMishap(const TestProject& project, const RunRequest& request, const RunListener& listener);

    const std::string& story() const { return m_story; }

private:
    std::mt19937 m_random;
    std::string m_story;
};

} // namespace daybook::test
