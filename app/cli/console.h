#pragma once

#include "base/clock.h"
#include "base/result.h"

#include <cstdio>
#include <span>

/// Results go to standard output; progress and problems go to standard error. Secrets are masked in both.
namespace daybook::cli {

void print(std::string text);
void printError(std::string text);

/// An error or a warning, on standard error.
void report(const Diagnostic& diagnostic);
void reportWarnings(std::span<const Diagnostic> warnings, bool quiet);

bool isTerminal(std::FILE* stream);

enum class Colour : std::uint8_t {
    Plain = 0,
    Bold = 1,
    Faint = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34
};

/// Unchanged unless the stream is a terminal and NO_COLOR is not set.
std::string coloured(std::string_view text, Colour colour, std::FILE* stream = stdout);

/// `35 ms`, `2.4 s`, `3 min 05 s`
std::string durationText(Duration took);

} // namespace daybook::cli
