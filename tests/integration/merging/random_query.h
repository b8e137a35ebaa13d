#pragma once

#include "support/warehouse.h"

#include <random>

namespace daybook::test {

/// Queries whose rows do not depend on the order in which they are read. They read `$sales` and `$visits`,
/// which are to be filtered on `a`, and `$lookup`. Every relation has the numbers k and v and the times a and
/// b.
class RandomQuery {
public:
    RandomQuery(Engine engine, unsigned seed) : m_engine(engine), m_random(seed) {}

    std::string next() { return query(1 + below(3)); }

private:
    std::size_t below(std::size_t bound) { return m_random() % bound; }
    std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }

    std::string query(std::size_t depth);
    std::string relation(std::size_t depth, std::string_view alias);
    std::string time(std::string_view prefix = {});
    std::string key();
    std::string condition();
    std::string grouped(const std::string& from);
    std::string windowed(const std::string& from);
    std::string joined(std::size_t depth);
    std::string withCte(std::size_t depth);

    Engine m_engine;
    std::mt19937 m_random;
    std::vector<std::string> m_ctes;
    int m_names = 0;
};

} // namespace daybook::test
