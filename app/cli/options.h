#pragma once

#include "workspace/runs.h"

#include <variant>

namespace daybook::cli {

/// dbt's exit codes.
enum class Exit { Success = 0, Failure = 1, NotStarted = 2 };

struct Options;

/// An error means that nothing could start.
using Handler = Result<Exit> (*)(const Options&, std::stop_token);

/// What the command line asks for.
struct Options {
    Handler handler = nullptr;
    LoadOptions load;
    RunRequest request;
    std::string now;
    std::string output = "text";
    bool quiet = false;
    bool dryRun = false;
    bool failOnMissing = false;
    bool connectionOnly = false;
    std::string run; ///< A run's id, or `last`.
    std::string search;
    std::int64_t limit = 20;
    std::optional<int> pruneDays;
    std::filesystem::path demoFolder;

    bool json() const { return output == "json"; }
};

/// Gives an exit code where there is nothing more to do: it has printed the help, the version or a complaint.
std::variant<Options, Exit> parseOptions(int argc, char** argv);

} // namespace daybook::cli
