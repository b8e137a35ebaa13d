#pragma once

#include "base/result.h"

#include <fmt/format.h>

#include <type_traits>

namespace daybook::jinja {

/// How errors travel inside the engine. Its public functions catch them and give a Result.
struct Error {
    Diagnostic diagnostic;
};

template <class... Args>
[[noreturn]] void raise(fmt::format_string<Args...> message, Args&&... args) {
    throw Error{{.message = fmt::format(message, std::forward<Args>(args)...)}};
}

template <class T>
T orRaise(Result<T> result) {
    if (!result)
        throw Error{std::move(result.error())};
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

template <class Work>
auto caught(Work work) -> Result<decltype(work())> {
    try {
        return work();
    } catch (Error& error) {
        return fail(std::move(error.diagnostic));
    }
}

} // namespace daybook::jinja
