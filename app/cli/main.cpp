#include "base/interruption.h"
#include "console.h"
#include "json.h"
#include "options.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    using namespace daybook::cli;
    const auto parsed = parseOptions(argc, argv);
    if (const Exit* exit = std::get_if<Exit>(&parsed))
        return static_cast<int>(*exit);
    const auto& options = std::get<Options>(parsed);

    const QCoreApplication application(argc, argv);
    const daybook::Interruption interruption;
    const daybook::Result<Exit> exit = options.handler(options, interruption.token());
    if (!exit) {
        report(exit.error());
        if (options.json())
            printJson({{"error", toJson(exit.error())}});
    }
    return static_cast<int>(exit.value_or(Exit::NotStarted));
}
