#include "console.h"

#include "base/secrets.h"

#include <QtGlobal>
#include <fmt/format.h>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace daybook::cli {
namespace {

void writeTo(std::FILE* stream, std::string text) {
    text = maskSecrets(std::move(text));
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

} // namespace

void print(std::string text) {
    writeTo(stdout, std::move(text));
}

void printError(std::string text) {
    writeTo(stderr, std::move(text));
}

void report(const Diagnostic& diagnostic) {
    const bool isError = diagnostic.severity == Severity::Error;
    printError(fmt::format(
        "{} {}\n", coloured(isError ? "error:" : "warning:", isError ? Colour::Red : Colour::Yellow, stderr),
        toText(diagnostic)));
}

void reportWarnings(std::span<const Diagnostic> warnings, bool quiet) {
    for (const Diagnostic& warning : warnings)
        if (!quiet || warning.severity == Severity::Error)
            report(warning);
}

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0 && qgetenv("TERM") != "dumb";
}

std::string coloured(std::string_view text, Colour colour, std::FILE* stream) {
    static const bool wanted = qEnvironmentVariableIsEmpty("NO_COLOR");
    static const bool onOutput = isTerminal(stdout);
    static const bool onError = isTerminal(stderr);
    if (!wanted || colour == Colour::Plain || !(stream == stdout ? onOutput : onError))
        return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text);
}

std::string durationText(Duration took) {
    const auto milliseconds = std::chrono::round<std::chrono::milliseconds>(took).count();
    if (milliseconds < 1000)
        return fmt::format("{} ms", milliseconds);
    if (milliseconds < 60'000)
        return fmt::format("{:.1f} s", static_cast<double>(milliseconds) / 1000);
    return fmt::format("{} min {:02} s", milliseconds / 60'000, milliseconds / 1000 % 60);
}

} // namespace daybook::cli
