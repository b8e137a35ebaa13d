#pragma once

#include "support/warehouse.h"
#include "workspace/runs.h"

#include <QProcess>

/// Link the library `project_support`.
namespace daybook::test {

struct CliResult {
    int exitCode = -1; ///< -1 if it was killed.
    std::string out;
    std::string err;
};

std::ostream& operator<<(std::ostream& stream, const CliResult& result);

/// Waits for the process to end. Kills it and throws if that takes minutes.
CliResult finish(QProcess& process);

/// The jobs' messages, or their notes, a line each.
std::string messages(const RunSummary& run);
std::string notes(const Plan& plan);

/// The config call of a microbatch model, daily from 1 October 2024 unless the further arguments say
/// otherwise.
std::string microbatchCall(std::string_view eventTime, std::string_view arguments = {});

/// A dbt project named `shop` in a temporary folder, whose one target is the warehouse. Failures to start
/// throw.
class TestProject {
public:
    explicit TestProject(const TestWarehouse& warehouse, int threads = 4);

    const Scratch& folder() const { return m_folder; }
    void write(std::string_view path, std::string_view text) const { m_folder.write(path, text); }
    void model(std::string_view name, std::string_view sql) const;
    /// Declares a table of the warehouse's schema as `source('raw', table)`.
    void source(const std::string& table, const std::string& eventTime = {});

    /// The files as they are now, at the clock `now`.
    Workspace open(bool fullRefresh = false) const;
    Plan plan(const RunRequest& request = {}) const;
    RunSummary run(const RunRequest& request = {}, const RunListener& listener = {},
                   std::stop_token stop = {}) const;

    /// The real daybook-cli, in the project's folder, with `--now` and any `--vars` added.
    std::unique_ptr<QProcess> start(const std::vector<std::string>& arguments) const;
    CliResult cli(const std::vector<std::string>& arguments) const { return finish(*start(arguments)); }

    std::string now = "2024-10-11 09:00:00"; ///< In UTC.
    std::string vars;                        ///< YAML.

private:
    Scratch m_folder;
    std::string m_schema;
    std::map<std::string, std::string> m_eventTimes; ///< By source table.
};

} // namespace daybook::test
