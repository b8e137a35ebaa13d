#include "support/server_process.h"

#include <QDir>
#include <QTcpServer>
#include <fmt/format.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <mutex>

namespace daybook::test {
namespace {

/// Runs the script $1 in the folder $2, as nobody if we are root, until standard input closes: which it does
/// however the test program ends. Then stops the server with the signal $3, and removes the folder.
constexpr const char* supervisor = R"sh(
cd "$2" || exit
if [ "$(id -u)" = 0 ]; then
    chown nobody . && unprivileged="setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups"
fi
setsid $unprivileged sh -ec "$1" </dev/null >log 2>&1 &
read -r _
kill -s "$3" -- -$! 2>/dev/null
wait
cd / && rm -rf "$2"
)sh";

std::string postgresScript(int port, Tuning tuning) {
    return fmt::format(R"(
PATH=$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -1):$PATH
printf %s '{}' >password
initdb -D data -U {} --pwfile=password -A password -E UTF8 --locale=C.UTF-8 --no-sync
exec postgres -D data -p {} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c timezone=UTC {}
)",
                       serverPassword, serverUser, port,
                       tuning == Tuning::Fast ? "-c fsync=off -c full_page_writes=off -c jit=off" : "");
}

constexpr std::string_view zonesInTests = "America/Los_Angeles America/New_York America/Sao_Paulo "
                                          "Asia/Kolkata Asia/Tokyo Europe/Berlin Europe/London";

/// Prints the SQL that makes the user and loads the zones.
std::string setUpScript(std::string_view zoneReader) {
    return fmt::format(R"(
echo "create user {0}@'127.0.0.1' identified by '{1}';"
echo "grant all on *.* to {0}@'127.0.0.1' with grant option;"
echo "use mysql;"
for zone in {2}; do
    {3} /usr/share/zoneinfo/$zone $zone | grep -v '^\\d'
done
)",
                       serverUser, serverPassword, zonesInTests, zoneReader);
}

std::string mySqlScript(int port) {
    return fmt::format(R"(
PATH=$DAYBOOK_TEST_MYSQL:$PATH
options="--no-defaults --datadir=$PWD/data --tmpdir=$PWD --innodb-flush-log-at-trx-commit=0 \
    --innodb-flush-method=nosync --innodb-doublewrite=off --skip-log-bin"
mysqld $options --initialize-insecure
({}) >init.sql
echo "/*!90600 install component 'file://component_classic_hashing' */;" >>init.sql
exec mysqld $options --port={} --bind-address=127.0.0.1 --socket="$PWD/socket" --skip-name-resolve \
    --mysqlx=off --init-file="$PWD/init.sql" --default-time-zone=+00:00
)",
                       setUpScript("mysql_tzinfo_to_sql"), port);
}

std::string mariaDbScript(int port, Tuning tuning) {
    return fmt::format(R"(
PATH=$PATH:/usr/sbin
options="--no-defaults --datadir=$PWD/data --tmpdir=$PWD {}"
mariadb-install-db $options --skip-test-db --skip-name-resolve --force
({}) >init.sql
exec mariadbd $options --port={} --bind-address=127.0.0.1 --socket="$PWD/socket" --skip-name-resolve \
    --init-file="$PWD/init.sql" --character-set-server=utf8mb4 --default-time-zone=+00:00
)",
                       tuning == Tuning::Fast
                           ? "--innodb-flush-log-at-trx-commit=0 --innodb-log-file-size=16M "
                             "--innodb-flush-method=nosync --innodb-file-per-table=0 "
                             "--debug-no-sync"
                           : "",
                       setUpScript("mariadb-tzinfo-to-sql"), port);
}

/// QProcess would tie the server to the thread that first needed it.
class ServerProcess {
public:
    ServerProcess(Engine engine, Tuning tuning) {
        const bool postgres = engine == Engine::Postgres;
        std::vector<std::string> arguments{"sh",
                                           "-c",
                                           supervisor,
                                           "supervisor",
                                           postgres          ? postgresScript(port, tuning)
                                           : testsUseMySql() ? mySqlScript(port)
                                                             : mariaDbScript(port, tuning),
                                           folder.path().string(),
                                           postgres ? "QUIT" : "KILL"};
        std::vector<char*> pointers(arguments.size() + 1);
        std::ranges::transform(arguments, pointers.begin(), [](std::string& text) { return text.data(); });
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0)
            throw std::system_error(errno, std::generic_category());
        m_lifeline = ends[1];
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
        // In a session of its own, it survives the Ctrl-C that ends the test program, and can clear up.
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
        const int error = posix_spawnp(&m_supervisor, "sh", &actions, &attributes, pointers.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[0]);
        if (error != 0)
            throw std::system_error(error, std::generic_category());
    }

    ~ServerProcess() {
        close(m_lifeline);
        waitpid(m_supervisor, nullptr, 0);
    }

    const Scratch folder{};
    const int port = freeLoopbackPort();

private:
    int m_lifeline = -1;
    pid_t m_supervisor = 0;
};

const ServerProcess& runningServer(Engine engine, Tuning tuning) {
    static std::mutex mutex;
    static std::map<std::pair<Engine, Tuning>, ServerProcess> servers;
    const std::lock_guard lock(mutex);
    return servers.try_emplace({engine, tuning}, engine, tuning).first->second;
}

} // namespace

int freeLoopbackPort() {
    QTcpServer probe;
    if (!probe.listen(QHostAddress::LocalHost))
        throw std::runtime_error(probe.errorString().toStdString());
    return probe.serverPort();
}

int serverPort(Engine engine, Tuning tuning) {
    return runningServer(engine, tuning).port;
}

std::string serverLog(Engine engine, Tuning tuning) {
    return runningServer(engine, tuning).folder.read("log");
}

} // namespace daybook::test
