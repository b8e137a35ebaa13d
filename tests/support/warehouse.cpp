#include "support/warehouse.h"

#include "base/text.h"
#include "support/server_process.h"

#include <QtGlobal>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <thread>

namespace daybook::test {
namespace {

Target serverTarget(Engine engine, Tuning tuning, const std::string& database) {
    Target target{.name = "dev", .type = engineName(engine), .file = "profiles.yml"};
    const bool postgres = engine == Engine::Postgres;
    target.keys = {{postgres ? "host" : "server", "127.0.0.1"},
                   {"port", std::to_string(serverPort(engine, tuning))},
                   {postgres ? "user" : "username", std::string(serverUser)},
                   {"password", std::string(serverPassword)},
                   {"schema", postgres ? "public" : database}};
    if (postgres)
        target.keys["dbname"] = database;
    return target;
}

/// Waits for a server that is still starting.
std::unique_ptr<Connection> administer(Engine engine, Tuning tuning) {
    const auto dialect =
        must(makeDialect(serverTarget(engine, tuning, engine == Engine::Postgres ? "postgres" : "mysql")));
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    for (;;) {
        auto connection = dialect->connect(Access::Write, {});
        if (connection)
            return std::move(*connection);
        if (std::chrono::steady_clock::now() > deadline)
            throw std::runtime_error(toText(connection.error()) + "\n" + serverLog(engine, tuning));
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

Target newDatabase(Engine engine, Tuning tuning, const Scratch& folder) {
    if (engine == Engine::Sqlite)
        return {.name = "dev",
                .type = "sqlite",
                .keys = {{"path", folder.path("warehouse.db").string()}, {"schema", "main"}},
                .projectDir = folder.path(),
                .file = "profiles.yml"};
    static std::atomic<int> made = 0;
    const std::string database = fmt::format("test_{}", ++made);
    must(administer(engine, tuning)->execute("create database " + database));
    return serverTarget(engine, tuning, database);
}

} // namespace

bool testsUseMySql() {
    return !qEnvironmentVariableIsEmpty("DAYBOOK_TEST_MYSQL");
}

std::string engineName(Engine engine) {
    if (engine == Engine::MariaDb)
        return testsUseMySql() ? "mysql" : "mariadb";
    return engine == Engine::Sqlite ? "sqlite" : "postgres";
}

std::ostream& operator<<(std::ostream& stream, Engine engine) {
    return stream << engineName(engine);
}

TestWarehouse::TestWarehouse(Engine engine, Tuning tuning)
    : m_engine(engine), m_tuning(tuning), m_dialect(must(makeDialect(newDatabase(engine, tuning, m_folder)))),
      m_connection(connect()) {}

/// A PostgreSQL database is hundreds of files, which are far quicker to remove before they reach the disk.
TestWarehouse::~TestWarehouse() {
    if (m_engine != Engine::Postgres)
        return;
    m_connection.reset();
    const auto server = must(makeDialect(serverTarget(m_engine, m_tuning, "postgres")));
    if (const auto connection = server->connect(Access::Write, {}))
        std::ignore = (*connection)->execute("drop database " + m_dialect->home().database + " with (force)");
}

std::string TestWarehouse::profilesYml(std::string_view profile, int threads) const {
    std::string text =
        fmt::format("{}:\n  target: dev\n  outputs:\n    dev:\n      type: {}\n      threads: {}\n", profile,
                    target().type, threads);
    for (const auto& [key, value] : target().keys)
        text += fmt::format("      {}: {}\n", key, key == "port" ? value : nlohmann::json(value).dump());
    return text;
}

std::unique_ptr<Connection> TestWarehouse::connect(Access access) const {
    return must(m_dialect->connect(access, {}));
}

Relation TestWarehouse::relation(std::string_view name, std::string_view schema) const {
    Relation relation = m_dialect->home();
    relation.identifier = name;
    if (!schema.empty())
        relation.schema = schema;
    return relation;
}

std::string TestWarehouse::table(std::string_view name, std::string_view schema) const {
    return m_dialect->render(relation(name, schema));
}

std::string TestWarehouse::timestampType() const {
    return m_dialect->seedType(SeedType::Timestamp);
}

void TestWarehouse::execute(std::string_view sql) const {
    std::ignore = rows(sql);
}

std::vector<std::string> TestWarehouse::rows(std::string_view sql) const {
    const SqlResult result = m_connection->execute(sql);
    if (!result)
        throw std::runtime_error(fmt::format("{}\nin: {:.2000}", result.error().message, sql));
    std::vector<std::string> lines;
    for (const Row& row : result->rows)
        lines.push_back(joinMapped(row, "|", [](const auto& value) { return value.value_or("NULL"); }));
    return lines;
}

std::int64_t TestWarehouse::number(std::string_view sql) const {
    return std::stoll(rows(sql).at(0));
}

std::vector<std::string> TestWarehouse::relations() const {
    const auto listing = must(m_dialect->listSchema(*m_connection, m_dialect->home(), {}));
    std::vector<std::string> names;
    for (const auto& [name, kind] : listing.value())
        if (m_engine != Engine::Sqlite || name.find('.') == std::string::npos) // else another schema's
            names.push_back(name);
    return names;
}

void TestWarehouse::dropOtherSessions() const {
    if (m_engine == Engine::Postgres) {
        execute("select pg_terminate_backend(pid) from pg_stat_activity "
                "where datname = current_database() and pid <> pg_backend_pid()");
        return;
    }
    // A session may end by itself between the two statements.
    for (const std::string& id : rows(
             "select id from information_schema.processlist where db = database() and id <> connection_id()"))
        std::ignore = m_connection->execute("kill " + id);
}

} // namespace daybook::test
