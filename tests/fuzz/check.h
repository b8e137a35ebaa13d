#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

/// Each fuzzer defines this.
void fuzz(std::string_view input);

inline void check(bool holds) {
    if (!holds)
        std::abort();
}
