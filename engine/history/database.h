#pragma once

#include "base/clock.h"
#include "base/result.h"
#include "batch/batch_set.h"
#include "plan/outcome.h"

#include <filesystem>
#include <map>
#include <stdexcept>

struct sqlite3;
struct sqlite3_stmt;

namespace daybook {

/// Thrown inside this folder only. `Database::guarded` turns it into a Diagnostic.
struct DatabaseError : std::runtime_error {
    DatabaseError(const std::string& message, bool isDamage) : runtime_error(message), damaged(isDamage) {}
    bool damaged;
};

/// A row of a result, read from left to right.
class Fields {
public:
    explicit Fields(sqlite3_stmt* statement) : m_statement(statement) {}

    /// Passes over the next field if it is NULL.
    bool null();
    std::int64_t integer();
    std::string text();
    Duration duration() { return Duration(integer()); }
    Instant instant() { return Instant(duration()); }
    Outcome outcome();
    Timeline timeline();
    BatchSet batches();
    std::optional<std::int64_t> optionalInteger() { return null() ? std::nullopt : std::optional(integer()); }
    std::optional<Instant> optionalInstant() { return null() ? std::nullopt : std::optional(instant()); }

private:
    sqlite3_stmt* m_statement;
    int m_column = 0;
};

/// A connection to a history file, which keeps its statements prepared.
class Database {
public:
    /// An empty path gives a database in memory.
    explicit Database(std::filesystem::path path);

    const std::filesystem::path& path() const { return m_path; }
    void script(const std::string& sql);

    /// Calls `visit(Fields)` for each row.
    template <class Visit, class... Values>
    void each(std::string_view sql, Visit visit, const Values&... values) {
        const Cursor cursor(prepared(sql));
        [[maybe_unused]] int place = 0;
        (bind(cursor.get(), ++place, values), ...);
        while (step(cursor.get()))
            visit(Fields(cursor.get()));
    }

    template <class... Values>
    void run(std::string_view sql, const Values&... values) {
        each(sql, [](Fields) {}, values...);
    }

    /// The first value of the last row.
    template <class... Values>
    std::optional<std::int64_t> number(std::string_view sql, const Values&... values) {
        std::optional<std::int64_t> found;
        each(sql, [&](Fields row) { found = row.optionalInteger(); }, values...);
        return found;
    }

    /// Does the work in one transaction that sees one moment.
    template <class Work>
    auto reading(Work work) {
        return transaction("begin", work);
    }

    /// Does the work in one transaction, once other writers are done.
    template <class Work>
    auto writing(Work work) {
        return transaction("begin immediate", work);
    }

    template <class Work>
    static auto guarded(const std::filesystem::path& path, Work work) -> Result<decltype(work())> {
        try {
            if constexpr (std::is_void_v<decltype(work())>) {
                work();
                return {};
            } else {
                return work();
            }
        } catch (const DatabaseError& error) {
            return fail(describe(error, path));
        }
    }

private:
    struct Release {
        void operator()(sqlite3* handle) const;
        void operator()(sqlite3_stmt* statement) const;
    };
    struct Rewind {
        void operator()(sqlite3_stmt* statement) const;
    };
    using Cursor = std::unique_ptr<sqlite3_stmt, Rewind>;

    template <class Work>
    auto transaction(std::string_view begin, Work work) {
        auto result = guarded(m_path, [&] {
            run(begin);
            return work();
        });
        if (auto ended = end(result.has_value()); result && !ended)
            result = fail(ended.error());
        return result;
    }

    static Diagnostic describe(const DatabaseError& error, const std::filesystem::path& path);
    Result<> end(bool commit);
    void check(int code) const;
    sqlite3_stmt* prepared(std::string_view sql);
    bool step(sqlite3_stmt* statement) const;

    void bind(sqlite3_stmt* statement, int place, std::nullopt_t) const;
    void bind(sqlite3_stmt* statement, int place, std::int64_t value) const;
    void bind(sqlite3_stmt* statement, int place, std::string_view value) const;
    void bind(sqlite3_stmt* statement, int place, Duration value) const;
    void bind(sqlite3_stmt* statement, int place, Instant value) const;
    void bind(sqlite3_stmt* statement, int place, Outcome value) const;
    void bind(sqlite3_stmt* statement, int place, const Timeline& value) const;
    void bind(sqlite3_stmt* statement, int place, const BatchSet& value) const;
    template <class T>
    void bind(sqlite3_stmt* statement, int place, const std::optional<T>& value) const {
        value ? bind(statement, place, *value) : bind(statement, place, std::nullopt);
    }

    std::filesystem::path m_path;
    std::unique_ptr<sqlite3, Release> m_handle;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, Release>, std::less<>> m_statements;
};

} // namespace daybook
