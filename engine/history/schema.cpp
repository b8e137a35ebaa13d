#include "history/schema.h"

#include "base/files.h"

#include <QLockFile>
#include <fmt/format.h>

#include <array>
#include <thread>

namespace daybook {
namespace {

/// Entry N takes a file from version N to N + 1. Append to the list; never edit an entry that was released.
/// Times are microseconds since 1970, in UTC. A statement that has had no answer took -1.
constexpr std::array migrations{R"sql(
create table runs (
    id integer primary key autoincrement,
    command text not null, origin text not null, selection text not null, vars text not null,
    flags text not null,
    outcome text not null, started integer not null, finished integer,
    pruned integer not null default 0
);
create index runs_running on runs (id) where outcome = 'running';

create table jobs (
    id integer primary key,
    run integer not null references runs on delete cascade,
    node text not null, name text not null, kind text not null,
    timeline text, batches text not null default '',
    sql_digest text not null default '', rebuild text not null default '',
    outcome text not null, message text not null default '', rows integer,
    error text, error_file text, error_line integer, error_column integer, error_hint text,
    started integer, took integer not null default 0,
    unique (run, node)
);
create index jobs_of_node on jobs (node);

create table notes (job integer not null references jobs on delete cascade, text text not null);
create index notes_of_job on notes (job);

create table steps (
    job integer not null references jobs on delete cascade,
    number integer not null,
    batches text not null, thread integer not null,
    outcome text not null, message text not null default '',
    started integer not null, took integer not null default 0,
    primary key (job, number)
) without rowid;

create table attempts (
    job integer not null references jobs on delete cascade,
    batch integer not null,
    window_start integer not null, window_end integer not null, step integer not null,
    outcome text not null, deleted integer not null, inserted integer not null, keys_moved integer not null,
    message text not null, at integer not null,
    primary key (job, batch)
) without rowid;
create index attempts_by_outcome on attempts (job, outcome);

create table statements (
    id integer primary key,
    run integer not null references runs on delete cascade,
    step integer not null, purpose integer not null, started integer not null, took integer not null,
    rows integer, error text not null, sql text not null
);
create index statements_of_step on statements (run, step);

create table nodes (
    node text primary key, run integer not null, outcome text not null
) without rowid;

create table batches (
    node text not null, rebuild text not null, timeline text not null, batch integer not null,
    window_start integer not null, window_end integer not null,
    outcome text, run integer, at integer,
    built integer, rows integer, sql_digest text, input_rows integer, input_signature text,
    content_digest text, keys_moved integer not null default 0,
    primary key (node, rebuild, timeline, batch)
) without rowid;
create index batches_unfinished on batches (node, window_start) where outcome <> 'succeeded' and rebuild = '';

create table rebuilds (
    node text not null, name text not null,
    run integer not null, sql_digest text not null, timeline text not null, batches text not null,
    primary key (node, name)
) without rowid;

create table counts (node text primary key, at integer not null, data blob not null);
)sql"};

constexpr std::int64_t schemaVersion = migrations.size();

std::int64_t versionOf(Database& database) {
    return *database.number("pragma user_version");
}

Result<> migrate(Database& database) {
    // Two processes that switch a new file to WAL at once can fail without waiting for each other.
    QLockFile lock(QString::fromStdU16String(database.path().u16string()) + ".lock");
    while (!database.path().empty() && !lock.tryLock() && lock.error() == QLockFile::LockFailedError)
        std::this_thread::sleep_for(std::chrono::milliseconds(2)); // lock() would back off for seconds
    TRY(Database::guarded(database.path(), [&] { database.script("pragma journal_mode = wal"); }));
    return database.writing([&] {
        for (std::int64_t version = versionOf(database); version < schemaVersion; ++version) {
            database.script(migrations.at(static_cast<std::size_t>(version)));
            database.script(fmt::format("pragma user_version = {}", version + 1));
        }
    });
}

Result<> makeIgnoredFolder(const std::filesystem::path& folder) {
    std::error_code error;
    if (std::filesystem::exists(folder / ".gitignore", error))
        return {};
    std::filesystem::create_directories(folder, error);
    if (error)
        return fail(
            {.message = "cannot make the folder for history: " + error.message(), .file = folder.string()});
    return writeFile(folder / ".gitignore", "*\n");
}

} // namespace

Result<std::shared_ptr<Database>> openHistoryFile(const std::filesystem::path& path) {
    if (!path.empty())
        TRY(makeIgnoredFolder(path.parent_path()));
    TRY_ASSIGN(auto database, Database::guarded(path, [&] { return std::make_shared<Database>(path); }));
    TRY_ASSIGN(const auto version, Database::guarded(path, [&] { return versionOf(*database); }));
    if (version < 0 || version > schemaVersion)
        return fail(
            {.message = fmt::format("the history was written by a newer Daybook: its format is {}, and "
                                    "this one reads up to {}",
                                    version, schemaVersion),
             .file = path.string(),
             .hint = "Upgrade Daybook, or move the file away to start a new history."});
    if (version < schemaVersion)
        TRY(migrate(*database));
    return database;
}

} // namespace daybook
