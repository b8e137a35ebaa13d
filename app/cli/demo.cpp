#include "workspace/demo.h"

#include "commands.h"
#include "console.h"
#include "json.h"
#include "project.h"

#include <fmt/format.h>

namespace daybook::cli {

Result<Exit> demoCommand(const Options& options, std::stop_token) {
    TRY_ASSIGN(const auto now, fixedNow(options));
    TRY(writeDemo(options.demoFolder, now.value_or(systemNow())));
    const std::string folder = options.demoFolder.string();
    if (options.json())
        printJson({{"project_dir", folder}});
    else if (!options.quiet)
        print(fmt::format("The demo is in {}. In that folder, try:\n"
                          "  daybook-cli status\n"
                          "  daybook-cli backfill --missing --dry-run\n"
                          "  daybook-cli backfill --missing\n"
                          "  daybook .\n",
                          folder));
    return Exit::Success;
}

} // namespace daybook::cli
