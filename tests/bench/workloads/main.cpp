#include "harness/bench.h"

#include <QCoreApplication>
#include <QProcess>

namespace daybook::bench {
namespace {

const Workload
    window("window", "The window's actions, timed by daybook-bench-window", [](const Options& options) {
        const QStringList arguments{"--no-header", "--scale", QString::number(options.scale), "--repeats",
                                    QString::number(options.repeats)};
        if (QProcess::execute(QCoreApplication::applicationFilePath() + "-window", arguments) != 0)
            throw std::runtime_error("daybook-bench-window is not built, or did not succeed");
        return std::vector<Measure>();
    });

} // namespace
} // namespace daybook::bench

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return daybook::bench::runWorkloads(argc, argv);
}
