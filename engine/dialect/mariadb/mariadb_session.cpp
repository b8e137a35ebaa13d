#include "dialect/mariadb/mariadb_session.h"

#include "dialect/standard/odbc_target.h"

namespace daybook {
namespace {

constexpr int mariaDbRowChanged = 1020;
constexpr int mariaDbLockTimeout = 1205;
constexpr int mariaDbDeadlock = 1213;

std::string explainMariaDb(std::string_view message, std::string_view /*sent*/) {
    if (const std::size_t complaint = message.find("'the view ");
        complaint != std::string_view::npos && message.starts_with("Variable 'sql_mode'"))
        return std::string(message.substr(complaint + 1, message.size() - complaint - 2));
    std::string text(message);
    if (message.find(".md5 does not exist") != std::string_view::npos)
        text += ". From MySQL 9.6 it needs `install component 'file://component_classic_hashing'`.";
    if (message.starts_with("Unknown or incorrect time zone"))
        text += ". Load the server's time zone tables with mariadb-tzinfo-to-sql or mysql_tzinfo_to_sql.";
    return text;
}

} // namespace

Result<std::unique_ptr<Connection>> connectMariaDb(const Dialect& dialect, Access access,
                                                   std::stop_token stop) {
    const Target& target = dialect.target();
    const std::string authority = target.path("ssl_ca").string();
    TRY_ASSIGN(std::string connectionString,
               odbcConnectionString(target, {{"Server", odbcValue(target.value({"server", "host"}))},
                                             {"Port", odbcValue(target.value({"port"}))},
                                             {"Socket", odbcValue(target.value({"unix_socket"}))},
                                             {"Uid", odbcValue(target.value({"username", "user"}))},
                                             {"Pwd", bracedValue(target.value({"password", "pass"}))},
                                             {"SSLCA", odbcValue(authority)},
                                             {"SSLVERIFY", authority.empty() ? "" : "1"},
                                             {"SSLCERT", odbcValue(target.path("ssl_cert").string())},
                                             {"SSLKEY", odbcValue(target.path("ssl_key").string())},
                                             {"Charset", "utf8mb4"},
                                             {"Option", "67108864"}})); // several statements in one text
    // At the default level, building a stage would lock the rows of its inputs.
    const std::string setup = std::string("set session transaction isolation level read committed") +
                              (access == Access::Read ? ", read only" : "");
    TRY_ASSIGN(auto connection,
               openOdbcTarget(target,
                              {.connectionString = std::move(connectionString),
                               .transientCodes = {mariaDbRowChanged, mariaDbLockTimeout, mariaDbDeadlock},
                               .explain = explainMariaDb},
                              {setup}, stop));
    // A DELETE with an alias needs a current database, so a writer makes it.
    const std::string use = "use " + dialect.quote(dialect.home().schema);
    if (!connection->execute(use, stop) && access == Access::Write) {
        TRY(query(*connection, dialect.createSchema(dialect.home()).front(), stop));
        TRY(query(*connection, use, stop));
    }
    if (isMySql(target)) {
        TRY(query(*connection, mySqlExactInstants, stop));
        // The driver's collation is MariaDB's, and columns made in it could not be compared with the
        // database's.
        TRY(query(*connection,
                  "set collation_connection =\n"
                  "  if(@@character_set_database = 'utf8mb4', @@collation_database, @@collation_connection)",
                  stop));
    }
    return connection;
}

} // namespace daybook
