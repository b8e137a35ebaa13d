#include "dialect/warehouse_types.h"

#include "base/text.h"

#include <algorithm>
#include <array>

namespace daybook {
namespace {

using KeyKind = ProfileKey::Kind;

std::vector<ProfileKey> mariaDbKeys() {
    return {{"server", "Host", KeyKind::Text, true},     {"port", "Port", KeyKind::Number, false, "3306"},
            {"username", "User", KeyKind::Text, true},   {"password", "Password", KeyKind::Secret},
            {"schema", "Database", KeyKind::Text, true}, {"ssl_ca", "TLS authority", KeyKind::File}};
}

std::vector<WarehouseType> allWarehouseTypes() {
    return {
        {"sqlite",
         "SQLite",
         {{"path", "File", KeyKind::File, true}, {"schema", "Schema", KeyKind::Text, false, "main"}}},
        {"postgres",
         "PostgreSQL",
         {{"host", "Host", KeyKind::Text, true},
          {"port", "Port", KeyKind::Number, false, "5432"},
          {"user", "User", KeyKind::Text, true},
          {"password", "Password", KeyKind::Secret},
          {"dbname", "Database", KeyKind::Text, true},
          {"schema", "Schema", KeyKind::Text, true},
          {"sslmode",
           "TLS",
           KeyKind::Text,
           false,
           "prefer",
           {"disable", "allow", "prefer", "require", "verify-ca", "verify-full"}}},
         {"PostgreSQL Unicode", "PostgreSQL"},
         "Install psqlODBC: on Debian, `sudo apt install odbc-postgresql`."},
        {"mariadb",
         "MariaDB",
         mariaDbKeys(),
         {"MariaDB", "MySQL"},
         "Install MariaDB Connector/ODBC: on Debian, `sudo apt install odbc-mariadb`."},
        {"mysql",
         "MySQL",
         mariaDbKeys(),
         {"MariaDB", "MySQL"},
         "Install MariaDB Connector/ODBC, which also serves MySQL: on Debian, `sudo apt install odbc-mariadb`."},
        {"snowflake",
         "Snowflake",
         {{"account", "Account", KeyKind::Text, true},
          {"user", "User", KeyKind::Text, true},
          {"authenticator",
           "Sign-in",
           KeyKind::Text,
           false,
           "snowflake",
           {"snowflake", "externalbrowser", "oauth", "programmatic_access_token"}},
          {"password", "Password", KeyKind::Secret},
          {"private_key_path", "Private key", KeyKind::File},
          {"private_key_passphrase", "Key passphrase", KeyKind::Secret},
          {"token", "Token", KeyKind::Secret},
          {"role", "Role"},
          {"warehouse", "Warehouse", KeyKind::Text, true},
          {"database", "Database", KeyKind::Text, true},
          {"schema", "Schema", KeyKind::Text, true}},
         {"Snowflake"},
         "Install the ODBC driver from Snowflake's downloads, and register it in odbcinst.ini."},
        {"bigquery",
         "BigQuery",
         {{"method", "Sign-in", KeyKind::Text, true, "oauth", {"oauth", "service-account"}},
          {"keyfile", "Key file", KeyKind::File},
          {"project", "Project", KeyKind::Text, true},
          {"dataset", "Dataset", KeyKind::Text, true},
          {"location", "Location"},
          {"maximum_bytes_billed", "Most bytes a query", KeyKind::Number}},
         {"ODBC Driver for BigQuery", "BigQuery"},
         "Install Google's ODBC Driver for BigQuery, and register it in odbcinst.ini."},
    };
}

} // namespace

std::span<const WarehouseType> warehouseTypes() {
    static const std::vector<WarehouseType> types = allWarehouseTypes();
    return types;
}

const WarehouseType* findWarehouseType(std::string_view type) {
    const auto types = warehouseTypes();
    const auto found = std::ranges::find(types, type, &WarehouseType::type);
    return found == types.end() ? nullptr : &*found;
}

bool isSecretKey(std::string_view key) {
    constexpr std::array endings{"password", "pass",        "passphrase", "pwd",         "token",
                                 "secret",   "private_key", "base64",     "keyfile_json"};
    const std::string name = toLower(key);
    return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

} // namespace daybook
