#include "workspace/debug.h"

#include "base/secrets.h"
#include "base/text.h"
#include "dialect/standard/odbc_target.h"
#include "dialect/warehouse_types.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

using DebugVerdict = DebugCheck::Verdict;

DebugCheck failedCheck(std::string subject, const Diagnostic& error) {
    return {std::move(subject), DebugVerdict::Failed, maskSecrets(error.message), error.hint};
}

DebugCheck checkDriver(const Target& target, const std::vector<OdbcDriver>& installed) {
    if (const std::string dsn = target.value({"odbc_dsn"}); !dsn.empty())
        return {"ODBC driver", DebugVerdict::Passed, "that of the DSN " + dsn};
    const Result<std::string> name = findOdbcDriver(target);
    if (!name)
        return failedCheck("ODBC driver", name.error());
    const auto driver = std::ranges::find(installed, *name, &OdbcDriver::name);
    if (std::error_code ignored; driver == installed.end() && !std::filesystem::exists(*name, ignored))
        return {"ODBC driver", DebugVerdict::Warned, *name + " is neither an installed driver nor a file",
                "Check odbc_driver."};
    if (driver != installed.end() && driver->serialised)
        return {"ODBC driver", DebugVerdict::Warned,
                *name + " has Threading=3, so batches run one at a time and Stop waits for the query to end",
                "Set Threading=2 in odbcinst.ini."};
    return {"ODBC driver", DebugVerdict::Passed, *name};
}

DebugCheck checkSqliteFile(const Target& target) {
    const std::filesystem::path file = target.path("path");
    if (std::error_code ignored; std::filesystem::exists(file, ignored))
        return {"File", DebugVerdict::Passed, file.string()};
    return {"File", DebugVerdict::Warned, file.string() + " does not exist",
            "The first run creates it. If it should be there already, correct the path."};
}

void checkConnection(const Dialect& dialect, const std::stop_token& stop, std::vector<DebugCheck>& checks) {
    const auto connection = dialect.connect(Access::Read, stop);
    const Result<QueryResult> version =
        connection ? query(**connection, dialect.versionQuery(), stop) : fail(connection.error());
    if (!version) {
        checks.push_back(failedCheck("Connection", version.error()));
        return;
    }
    checks.push_back(
        {"Connection", DebugVerdict::Passed, version->rows.empty() ? "" : version->rows[0][0].value_or("")});
    if (dialect.capabilities().partitions == PartitionSwap::CopyJobs) {
        const auto estimate = (*connection)->estimate("select 1", stop);
        checks.push_back(estimate ? DebugCheck{"REST API", DebugVerdict::Passed, "dry runs work"}
                                  : failedCheck("REST API", estimate.error()));
    }
}

} // namespace

bool DebugReport::passed() const {
    return std::ranges::count(checks, DebugVerdict::Failed, &DebugCheck::verdict) == 0;
}

DebugReport debugTarget(const Target& target, std::stop_token stop) {
    const auto dialect = makeDialect(target);
    const std::vector<OdbcDriver> installed = installedOdbcDrivers();
    DebugReport report;
    for (const auto& [key, value] : target.keys)
        report.settings.emplace_back(key, isSecretKey(key) || key == "odbc_options" ? "*****"
                                                                                    : maskSecrets(value));
    std::ranges::transform(installed, std::back_inserter(report.drivers), &OdbcDriver::name);
    if (!dialect)
        report.checks.push_back(failedCheck("Target", dialect.error()));
    else if (const WarehouseType* type = findWarehouseType(target.type))
        report.checks.push_back(type->drivers.empty() ? checkSqliteFile(target)
                                                      : checkDriver(target, installed));
    if (report.passed())
        checkConnection(**dialect, stop, report.checks);
    return report;
}

std::string toText(const DebugReport& report) {
    constexpr std::array marks{"OK", "WARNING", "ERROR"};
    std::string text = "Target:\n";
    for (const auto& [key, value] : report.settings)
        text += fmt::format("  {}: {}\n", key, value);
    text += fmt::format("Installed ODBC drivers: {}\n",
                        report.drivers.empty() ? "none" : join(report.drivers, ", "));
    for (const DebugCheck& check : report.checks) {
        text += fmt::format("{}: [{}] {}\n", check.subject, marks.at(static_cast<std::size_t>(check.verdict)),
                            check.finding);
        if (!check.remedy.empty())
            text += fmt::format("  {}\n", check.remedy);
    }
    return text;
}

} // namespace daybook
