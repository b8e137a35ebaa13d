#include "harness/bench.h"

#include "base/text.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <map>

namespace daybook::bench {

namespace {

struct Entry {
    std::string description;
    Workload::Run run;
};

std::map<std::string, Entry>& workloads() {
    static std::map<std::string, Entry> byName;
    return byName;
}

std::string figure(std::optional<double> value, int decimals) {
    return value ? fmt::format("{:.{}f}", *value, decimals) : "";
}

std::optional<double> ratio(std::optional<double> a, std::optional<double> b) {
    return a && b ? std::optional(*a / *b) : std::nullopt;
}

std::string verdict(const Measure& measure) {
    std::vector<std::string> verdicts;
    const auto judge = [&](std::optional<double> low, std::optional<double> high,
                           std::optional<double> target, std::string_view unit) {
        if (low && high)
            verdicts.push_back(fmt::format("{} {:g}{}", *low <= *high ? "meets" : "MISSES", *target, unit));
    };
    judge(ratio(measure.seconds, measure.floor), measure.mostTimesFloor, measure.mostTimesFloor, "x floor");
    judge(measure.leastTimesFasterThanDbt, ratio(measure.dbt, measure.seconds),
          measure.leastTimesFasterThanDbt, "x dbt");
    judge(measure.seconds, measure.mostSeconds, measure.mostSeconds, " s");
    judge(measure.peakMegabytes, measure.mostMegabytes, measure.mostMegabytes, " MB");
    return join(verdicts, ", ");
}

void printRow(const std::array<std::string, 8>& cells) {
    std::cout << fmt::format("| {:<36} | {:>8} | {:>8} | {:>11} | {:>7} | {:>12} | {:>7} | {} |\n", cells[0],
                             cells[1], cells[2], cells[3], cells[4], cells[5], cells[6], cells[7])
              << std::flush;
}

bool report(const std::string& name, const Options& options) {
    try {
        for (const Measure& measure : workloads().at(name).run(options))
            printRow({name + ", " + measure.name, figure(measure.seconds, 3), figure(measure.floor, 3),
                      figure(ratio(measure.seconds, measure.floor), 2), figure(measure.dbt, 1),
                      figure(ratio(measure.dbt, measure.seconds), 1), figure(measure.peakMegabytes, 0),
                      verdict(measure)});
        return true;
    } catch (const std::exception& error) {
        std::cerr << name << " failed: " << error.what() << '\n';
        return false;
    }
}

} // namespace

std::int64_t Options::scaled(std::int64_t size) const {
    return std::max<std::int64_t>(1, std::llround(static_cast<double>(size) * scale));
}

Workload::Workload(std::string name, std::string description, Run run) {
    workloads()[std::move(name)] = {std::move(description), std::move(run)};
}

double secondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

int runWorkloads(int argc, char** argv) {
    Options options{.cli = DAYBOOK_CLI};
    std::vector<std::string> names;
    std::string listing = "Workloads:";
    for (const auto& [name, entry] : workloads()) {
        names.push_back(name);
        listing += fmt::format("\n  {:<12}{}", name, entry.description);
    }
    std::vector<std::string> chosen;
    bool headless = false;
    CLI::App program("Times Daybook against hand-written SQL and dbt, on servers of its own.");
    program.add_option("workloads", chosen, "Which to run; all by default")
        ->check(CLI::IsMember(names).description(""));
    program.add_option("--scale", options.scale, "Rows a day, or models, times this")
        ->check(CLI::PositiveNumber);
    program.add_option("--repeats", options.repeats, "Runs to take the median of; dbt runs once")
        ->check(CLI::PositiveNumber);
    program.add_option("--dbt", options.dbt, "The path of a dbt with the PostgreSQL adapter")
        ->check(CLI::ExistingFile);
    program.add_option("--cli", options.cli, "The path of another daybook-cli to time")
        ->check(CLI::ExistingFile);
    program.add_flag("--no-header", headless, "Leave out the table's header");
    program.footer(listing);
    CLI11_PARSE(program, argc, argv);

    if (!headless) {
        printRow({"Workload", "Time, s", "Floor, s", "Times floor", "dbt, s", "Times faster", "Peak MB",
                  "Targets"});
        printRow({"---", "---:", "---:", "---:", "---:", "---:", "---:", "---"});
    }
    bool right = true;
    for (const std::string& name : chosen.empty() ? names : chosen)
        right = report(name, options) && right;
    return right ? 0 : 1;
}

} // namespace daybook::bench
