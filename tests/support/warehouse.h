#pragma once

#include "dialect/dialect.h"
#include "support/scratch.h"

#include <array>
#include <ostream>

namespace daybook::test {

enum class Engine { Sqlite, Postgres, MariaDb };

inline constexpr std::array allEngines{Engine::Sqlite, Engine::Postgres, Engine::MariaDb};

/// Whether MySQL stands in for MariaDB, as DAYBOOK_TEST_MYSQL names the folder of its programs.
bool testsUseMySql();

/// `sqlite`, `postgres`, `mariadb` or `mysql`: the profile's type, and a fit name for a test's parameter.
std::string engineName(Engine engine);
std::ostream& operator<<(std::ostream& stream, Engine engine);

enum class Tuning {
    Fast,     ///< Nothing is flushed to disk.
    Defaults, ///< The server as it ships, for benchmarks.
};

/// A new, empty database. Its server is started by the first that needs it, in a temporary folder on a free
/// loopback port, and ends with the test program however that ends. Failures throw.
class TestWarehouse {
public:
    explicit TestWarehouse(Engine engine, Tuning tuning = Tuning::Fast);
    ~TestWarehouse();

    Engine engine() const { return m_engine; }
    /// The output `dev`. Its schema exists: `main` on SQLite, `public` on PostgreSQL, and on MariaDB the
    /// database itself. Its user may do anything, and has a password that is awkward to quote.
    const Target& target() const { return m_dialect->target(); }
    const std::shared_ptr<const Dialect>& dialect() const { return m_dialect; }
    std::string schema() const { return m_dialect->home().schema; }
    /// The text of a profiles.yml whose one output is `target()`.
    std::string profilesYml(std::string_view profile, int threads = 4) const;

    /// A session of the caller's own.
    std::unique_ptr<Connection> connect(Access access = Access::Write) const;
    /// The session that the functions below use.
    Connection& connection() const { return *m_connection; }

    /// A table of the target's schema, or of the one given.
    Relation relation(std::string_view name, std::string_view schema = {}) const;
    /// The same, as SQL.
    std::string table(std::string_view name, std::string_view schema = {}) const;
    /// The type of a wall-clock time: `datetime(6)` on MariaDB, else `timestamp`.
    std::string timestampType() const;

    /// Runs statements, which may be several with `;` between them.
    void execute(std::string_view sql) const;
    /// Each row as its values with `|` between them, and NULL as `NULL`.
    std::vector<std::string> rows(std::string_view sql) const;
    /// The first value of the first row.
    std::int64_t number(std::string_view sql) const;
    std::int64_t count(std::string_view name) const { return number("select count(*) from " + table(name)); }
    /// Every table and view of the target's schema, in order.
    std::vector<std::string> relations() const;

    /// Ends every session on this database but `connection()`, as a failing network would. Not for SQLite.
    void dropOtherSessions() const;

private:
    Engine m_engine;
    Tuning m_tuning;
    Scratch m_folder;
    std::shared_ptr<const Dialect> m_dialect;
    std::unique_ptr<Connection> m_connection;
};

} // namespace daybook::test
