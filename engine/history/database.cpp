#include "history/database.h"

#include "base/text.h"

#include <fmt/format.h>
#include <sqlite3.h>

namespace daybook {
namespace {

constexpr int patienceMilliseconds = 60'000;

template <class Optional>
auto readable(Optional value, std::string_view text) {
    if (!value)
        throw DatabaseError(fmt::format("it holds the unreadable value '{}'", text), true);
    return *std::move(value);
}

/// `day Asia/Tokyo`: a timeline as history stores it.
std::string timelineKey(const Timeline& timeline) {
    return fmt::format("{} {}", grainName(timeline.grain), timeline.zone.name());
}

} // namespace

bool Fields::null() {
    const bool isNull = sqlite3_column_type(m_statement, m_column) == SQLITE_NULL;
    m_column += isNull ? 1 : 0;
    return isNull;
}

std::int64_t Fields::integer() {
    return sqlite3_column_int64(m_statement, m_column++);
}

std::string Fields::text() {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(m_statement, m_column));
    return {bytes, bytes + sqlite3_column_bytes(m_statement, m_column++)};
}

Outcome Fields::outcome() {
    const std::string name = text();
    return readable(parseOutcome(name), name);
}

Timeline Fields::timeline() {
    const std::string key = text();
    const auto parts = split(key, " ");
    return {readable(parseGrain(parts.front()), key), readable(TimeZone::named(parts.back()), key)};
}

BatchSet Fields::batches() {
    const std::string list = text();
    BatchSet found;
    if (list.empty())
        return found;
    for (const std::string_view range : split(list, ",")) {
        const auto ends = split(range, "..");
        found.add({readable(parseInteger(ends.front()), range), readable(parseInteger(ends.back()), range)});
    }
    return found;
}

void Database::Release::operator()(sqlite3* handle) const {
    sqlite3_close(handle);
}

void Database::Release::operator()(sqlite3_stmt* statement) const {
    sqlite3_finalize(statement);
}

void Database::Rewind::operator()(sqlite3_stmt* statement) const {
    sqlite3_reset(statement);
}

Database::Database(std::filesystem::path path) : m_path(std::move(path)) {
    const std::u8string name = m_path.empty() ? u8":memory:" : m_path.u8string();
    sqlite3* handle = nullptr;
    const int code =
        sqlite3_open_v2(reinterpret_cast<const char*>(name.c_str()), &handle,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    m_handle.reset(handle);
    check(code);
    sqlite3_busy_timeout(handle, patienceMilliseconds);
    script("pragma synchronous = normal; pragma foreign_keys = on");
}

void Database::script(const std::string& sql) {
    check(sqlite3_exec(m_handle.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Diagnostic Database::describe(const DatabaseError& error, const std::filesystem::path& path) {
    if (error.damaged)
        return {.message = fmt::format("the history is damaged: {}", error.what()),
                .file = path.string(),
                .hint =
                    "Move the file away to start a new one. It holds logs and cached counts, never rows."};
    return {.message = fmt::format("cannot use the history: {}", error.what()), .file = path.string()};
}

Result<> Database::end(bool commit) {
    Result<> committed = commit ? guarded(m_path, [&] { run("commit"); }) : Result<>();
    if (sqlite3_get_autocommit(m_handle.get()) == 0)
        sqlite3_exec(m_handle.get(), "rollback", nullptr, nullptr, nullptr);
    return committed;
}

void Database::check(int code) const {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        throw DatabaseError(sqlite3_errmsg(m_handle.get()),
                            code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR);
}

sqlite3_stmt* Database::prepared(std::string_view sql) {
    auto found = m_statements.find(sql);
    if (found == m_statements.end()) {
        sqlite3_stmt* statement = nullptr;
        check(sqlite3_prepare_v2(m_handle.get(), sql.data(), static_cast<int>(sql.size()), &statement,
                                 nullptr));
        found = m_statements.emplace(sql, statement).first;
    }
    return found->second.get();
}

bool Database::step(sqlite3_stmt* statement) const {
    const int code = sqlite3_step(statement);
    check(code);
    return code == SQLITE_ROW;
}

void Database::bind(sqlite3_stmt* statement, int place, std::nullopt_t) const {
    check(sqlite3_bind_null(statement, place));
}

void Database::bind(sqlite3_stmt* statement, int place, std::int64_t value) const {
    check(sqlite3_bind_int64(statement, place, value));
}

void Database::bind(sqlite3_stmt* statement, int place, std::string_view value) const {
    const char* bytes = value.empty() ? "" : value.data(); // a null pointer would bind NULL
    check(sqlite3_bind_text64(statement, place, bytes, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Database::bind(sqlite3_stmt* statement, int place, Duration value) const {
    bind(statement, place, value.count());
}

void Database::bind(sqlite3_stmt* statement, int place, Instant value) const {
    bind(statement, place, value.time_since_epoch());
}

void Database::bind(sqlite3_stmt* statement, int place, Outcome value) const {
    bind(statement, place, outcomeName(value));
}

void Database::bind(sqlite3_stmt* statement, int place, const Timeline& value) const {
    bind(statement, place, timelineKey(value));
}

void Database::bind(sqlite3_stmt* statement, int place, const BatchSet& value) const {
    bind(statement, place, joinMapped(value.ranges(), ",", [](const BatchRange& range) {
             return fmt::format("{}..{}", range.first, range.last);
         }));
}

} // namespace daybook
