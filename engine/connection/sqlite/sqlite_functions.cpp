#include "connection/sqlite/sqlite_functions.h"

#include "base/text.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <span>

namespace daybook {
namespace {

const char* argumentText(sqlite3_value* value) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return text ? text : "";
}

void hashFunction(sqlite3_context* context, int count, sqlite3_value** values) {
    std::string row;
    for (sqlite3_value* value : std::span(values, count)) {
        const int type = sqlite3_value_type(value);
        if (type == SQLITE_FLOAT) {
            fmt::format_to(std::back_inserter(row), "{},", sqlite3_value_double(value));
        } else {
            const char* text = argumentText(value);
            const std::string_view bytes(text, sqlite3_value_bytes(value));
            fmt::format_to(std::back_inserter(row), "{}:{}:{},", type, bytes.size(), bytes);
        }
    }
    const std::uint64_t hash = std::stoull(digest(row), nullptr, 16);
    sqlite3_result_int64(context, static_cast<std::uint32_t>(hash ^ (hash >> 32)));
}

void md5Function(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    if (sqlite3_value_type(values[0]) == SQLITE_NULL)
        return;
    const char* text = argumentText(values[0]);
    const std::string hex = md5Hex({text, static_cast<std::size_t>(sqlite3_value_bytes(values[0]))});
    sqlite3_result_text(context, hex.data(), hex.size(), SQLITE_TRANSIENT);
}

void executeFunction(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    sqlite3* database = sqlite3_context_db_handle(context);
    if (sqlite3_exec(database, argumentText(values[0]), nullptr, nullptr, nullptr) != SQLITE_OK)
        sqlite3_result_error(context, sqlite3_errmsg(database), -1);
}

void errorFunction(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    sqlite3* database = sqlite3_context_db_handle(context);
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(database, argumentText(values[0]), -1, &statement, nullptr) != SQLITE_OK)
        sqlite3_result_text(context, sqlite3_errmsg(database), -1, SQLITE_TRANSIENT);
    sqlite3_finalize(statement);
}

void failFunction(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    sqlite3_result_error(context, argumentText(values[0]), -1);
}

} // namespace

void addSqliteFunctions(sqlite3* database) {
    const auto add = [&](const char* name, int arguments, auto function) {
        sqlite3_create_function(database, name, arguments, SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr, function,
                                nullptr, nullptr);
    };
    add("daybook_hash", -1, hashFunction);
    add("daybook_execute", 1, executeFunction);
    add("daybook_error", 1, errorFunction);
    add("daybook_fail", 1, failFunction);
    sqlite3_create_function(database, "md5", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                            nullptr, md5Function, nullptr, nullptr);
}

} // namespace daybook
