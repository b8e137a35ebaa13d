#pragma once

#include <tl/expected.hpp>

#include <string>
#include <vector>

namespace daybook {

/// A place in a file. Lines and columns count from 1, columns in bytes; line 0 means the whole file.
struct Span {
    int line = 0;
    int column = 0;
    int length = 0;
    bool operator==(const Span&) const = default;
};

enum class Severity { Error, Warning };

/// What is wrong, where, and what to do about it.
struct Diagnostic {
    std::string message;
    std::string file; ///< Relative to the project where it lies inside it.
    Span span;
    std::string hint;
    std::vector<std::string> trace; ///< The macro calls that led here, innermost first.
    Severity severity = Severity::Error;
    bool operator==(const Diagnostic&) const = default;
};

template <class T = void>
using Result = tl::expected<T, Diagnostic>;

inline tl::unexpected<Diagnostic> fail(Diagnostic diagnostic) {
    return tl::unexpected(std::move(diagnostic));
}

inline tl::unexpected<Diagnostic> fail(std::string message, std::string hint = {}) {
    return fail(Diagnostic{.message = std::move(message), .hint = std::move(hint)});
}

/// "file:line:column: message", then the trace and the hint on lines of their own, with secrets masked.
std::string toText(const Diagnostic& diagnostic);

} // namespace daybook

#define DAYBOOK_JOIN_TOKENS(a, b) a##b
#define DAYBOOK_JOIN(a, b) DAYBOOK_JOIN_TOKENS(a, b)

/// Returns the error of a failed result from the enclosing function.
#define TRY(...)                                                                                             \
    do {                                                                                                     \
        if (auto tried_ = (__VA_ARGS__); !tried_)                                                            \
            return tl::unexpected(std::move(tried_.error()));                                                \
    } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration.
/// TRY, keeping the value: `TRY_ASSIGN(auto text, readTextFile(path));`. It is several statements.
#define TRY_ASSIGN(target, ...) DAYBOOK_TRY_ASSIGN(DAYBOOK_JOIN(tried_, __COUNTER__), target, __VA_ARGS__)
#define DAYBOOK_TRY_ASSIGN(result, target, ...)                                                              \
    auto result = (__VA_ARGS__);                                                                             \
    if (!result)                                                                                             \
        return tl::unexpected(std::move(result.error()));                                                    \
    target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)
