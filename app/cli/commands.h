#pragma once

#include "options.h"

namespace daybook::cli {

Result<Exit> parseCommand(const Options& options, std::stop_token stop);
Result<Exit> listCommand(const Options& options, std::stop_token stop);
Result<Exit> compileCommand(const Options& options, std::stop_token stop);
/// run, seed, test, build, backfill and retry.
Result<Exit> runCommand(const Options& options, std::stop_token stop);
Result<Exit> statusCommand(const Options& options, std::stop_token stop);
Result<Exit> historyCommand(const Options& options, std::stop_token stop);
Result<Exit> debugCommand(const Options& options, std::stop_token stop);
Result<Exit> demoCommand(const Options& options, std::stop_token stop);

} // namespace daybook::cli
