#include "dialect/standard/odbc_target.h"

#include "base/text.h"
#include "dialect/warehouse_types.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

std::string driverAdvice(const Target& target) {
    return fmt::format(
        "{} If it is installed under another name, set odbc_driver to that name or to its file.",
        findWarehouseType(target.type)->driverAdvice);
}

bool hasKeyword(const OdbcKeywords& keywords, std::string_view name) {
    return std::ranges::any_of(keywords,
                               [&](const auto& pair) { return equalsIgnoringCase(pair.first, name); });
}

Diagnostic connectionFailure(const Target& target, const SqlError& error) {
    const bool noDriver = error.sqlState == "01000" || error.sqlState == "IM002" || error.sqlState == "IM003";
    return {.message =
                fmt::format("cannot {} target '{}': {}", noDriver ? "load the ODBC driver of" : "connect to",
                            target.name, error.message),
            .file = target.file,
            .hint = noDriver ? driverAdvice(target)
                             : "Check that the server is running, and the target's address and sign-in."};
}

} // namespace

std::string bracedValue(std::string_view value) {
    return value.empty() ? "" : "{" + replaceAll(value, "}", "}}") + "}";
}

std::string odbcValue(std::string_view value) {
    const bool plain = value.find_first_of(";{}") == std::string_view::npos && trim(value) == value;
    return plain ? std::string(value) : bracedValue(value);
}

Result<std::string> findOdbcDriver(const Target& target) {
    if (std::string chosen = target.value({"odbc_driver"}); !chosen.empty())
        return chosen;
    const WarehouseType& type = *findWarehouseType(target.type);
    const std::vector<OdbcDriver> installed = installedOdbcDrivers();
    for (const std::string_view wanted : type.drivers)
        for (const OdbcDriver& driver : installed)
            if (toLower(driver.name).find(toLower(wanted)) != std::string::npos)
                return driver.name;
    return targetError(target, fmt::format("no ODBC driver for {} is installed", type.label),
                       driverAdvice(target));
}

OdbcKeywords odbcOptions(const Target& target) {
    constexpr std::string_view prefix = "odbc_options.";
    OdbcKeywords options;
    for (const auto& [key, value] : target.keys)
        if (key.starts_with(prefix))
            options.emplace_back(key.substr(prefix.size()), value);
    static const QRegularExpression pair(R"(([^=;]+)=\s*(?:\{((?:[^}]|\}\})*+)\}|([^;]*)))");
    for (const auto& match : pair.globalMatch(QString::fromStdString(target.value({"odbc_options"}))))
        options.emplace_back(
            match.captured(1).trimmed().toStdString(),
            (match.captured(2).replace("}}", "}") + match.captured(3).trimmed()).toStdString());
    return options;
}

Result<std::string> odbcConnectionString(const Target& target, const OdbcKeywords& keywords,
                                         const OdbcKeywords& fixed) {
    OdbcKeywords all;
    if (const std::string dsn = target.value({"odbc_dsn"}); !dsn.empty()) {
        all.emplace_back("DSN", odbcValue(dsn));
    } else {
        TRY_ASSIGN(const std::string driver, findOdbcDriver(target));
        all.emplace_back("Driver", bracedValue(driver));
    }
    const auto add = [&](const std::string& name, const std::string& value) {
        if (!value.empty() && !hasKeyword(all, name))
            all.emplace_back(name, value);
    };
    for (const auto& [name, value] : fixed)
        add(name, value);
    for (const auto& [name, value] : odbcOptions(target))
        add(name, isSecretKey(name) ? bracedValue(value) : odbcValue(value));
    for (const auto& [name, value] : keywords)
        add(name, value);
    return joinMapped(all, ";", [](const auto& pair) { return pair.first + "=" + pair.second; });
}

Result<std::unique_ptr<Connection>> openOdbcTarget(const Target& target, OdbcSettings settings,
                                                   const std::vector<std::string>& setup,
                                                   std::stop_token stop) {
    if (const auto seconds = parseInteger(target.value({"connect_timeout"})); seconds && *seconds >= 0)
        settings.loginTimeout = std::chrono::seconds(*seconds);
    auto connection = connectOdbc(std::move(settings), stop);
    if (!connection)
        return fail(connectionFailure(target, connection.error()));
    for (const std::string& statement : setup)
        if (const SqlResult result = (*connection)->execute(statement, stop); !result)
            return fail(connectionFailure(target, result.error()));
    return std::move(*connection);
}

} // namespace daybook
