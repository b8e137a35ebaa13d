#include "dialect/dialect.h"

#include "base/secrets.h"
#include "base/text.h"
#include "dialect/bigquery/bigquery_dialect.h"
#include "dialect/mariadb/mariadb_dialect.h"
#include "dialect/postgres/postgres_dialect.h"
#include "dialect/snowflake/snowflake_dialect.h"
#include "dialect/sqlite/sqlite_dialect.h"
#include "dialect/standard/odbc_target.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/warehouse_types.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// For a type that dbt has an adapter for and Daybook has not.
class CompileOnlyDialect final : public StandardDialect {
public:
    using StandardDialect::StandardDialect;

    std::vector<std::string> adapterNames() const override {
        if (target().type == "redshift")
            return {"redshift", "postgres"};
        if (target().type == "databricks")
            return {"databricks", "spark"};
        return {target().type};
    }

    sql::Flavour flavour() const override {
        return adapterNames().back() == "spark" || target().type == "clickhouse" ? sql::Flavour::MySql
                                                                                 : sql::Flavour::Postgres;
    }

    /// DuckDB names its database after the file, and has a default schema.
    Relation home() const override {
        Relation home = StandardDialect::home();
        if (target().type == "duckdb") {
            const std::string file = target().value({"path"}, ":memory:");
            home.database = target().value(
                {"database"}, file == ":memory:" ? "memory" : std::filesystem::path(file).stem().string());
            home.schema = target().value({"schema"}, "main");
        }
        return home;
    }

    std::string quote(std::string_view identifier) const override {
        if (flavour() == sql::Flavour::MySql)
            return inQuotes(identifier, '`');
        return StandardDialect::quote(identifier);
    }

    Result<std::unique_ptr<Connection>> connect(Access /*access*/, std::stop_token /*stop*/) const override {
        const auto name = [](const WarehouseType& type) { return type.type; };
        return targetError(
            target(),
            fmt::format("Daybook can compile for target '{}', but cannot connect to its type, {}",
                        target().name, target().type),
            "It connects to " + joinMapped(warehouseTypes(), ", ", name) + ".");
    }
};

void registerSecrets(const Target& target) {
    for (const auto& [key, value] : target.keys)
        if (isSecretKey(key))
            registerSecret(value);
    for (const auto& [key, value] : odbcOptions(target))
        if (isSecretKey(key))
            registerSecret(value);
}

Result<> checkSqliteTarget(const Target& target) {
    if (target.value({"path"}).empty() || target.value({"path"}) == ":memory:")
        return targetError(target, fmt::format("the SQLite target '{}' names no file", target.name),
                           "Add a line such as `path: warehouse.db`.");
    return {};
}

} // namespace

ZoneSwitch switchIfNamed(const Dialect& dialect, const TimeZone& zone) {
    return zone.isNamed() ? dialect.switchZone(zone) : ZoneSwitch();
}

Result<std::shared_ptr<const Dialect>> makeDialect(const Target& target) {
    registerSecrets(target);
    if (target.type == "sqlite") {
        TRY(checkSqliteTarget(target));
        return makeSqliteDialect(target);
    }
    if (target.type == "postgres")
        return makePostgresDialect(target);
    if (target.type == "mariadb" || target.type == "mysql")
        return makeMariaDbDialect(target);
    if (target.type == "snowflake")
        return makeSnowflakeDialect(target);
    if (target.type == "bigquery")
        return makeBigQueryDialect(target);
    return std::make_shared<CompileOnlyDialect>(target);
}

} // namespace daybook
