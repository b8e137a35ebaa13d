#include "dialect/postgres/postgres_session.h"

#include "base/secrets.h"
#include "base/text.h"
#include "dialect/standard/odbc_target.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

constexpr std::string_view hidingMark = " --\r";

bool isWordByte(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte >= 0x80 || std::isalnum(byte) || c == '_';
}

bool startsComment(std::string_view text) {
    return text.starts_with("--") || text.starts_with("/*");
}

std::size_t quotedLength(std::string_view text, std::size_t open, bool backslashes) {
    for (std::size_t i = open + 1; i < text.size(); ++i) {
        const bool closes = text[i] == text[open];
        if ((backslashes && text[i] == '\\') || (closes && i + 1 < text.size() && text[i + 1] == text[open]))
            ++i;
        else if (closes)
            return i + 1;
    }
    return text.size();
}

std::size_t blockCommentLength(std::string_view text) {
    std::size_t i = 2;
    for (int depth = 1; depth > 0 && i < text.size();) {
        const int change = text.substr(i, 2) == "/*" ? 1 : text.substr(i, 2) == "*/" ? -1 : 0;
        depth += change;
        i += change == 0 ? 1 : 2;
    }
    return i;
}

std::size_t dollarQuoteLength(std::string_view text) {
    const std::size_t tagEnd = std::find_if_not(text.begin() + 1, text.end(), isWordByte) - text.begin();
    if (tagEnd == text.size() || text[tagEnd] != '$')
        return 1;
    const std::string_view tag = text.substr(0, tagEnd + 1);
    const std::size_t close = text.find(tag, tag.size());
    return close == std::string_view::npos ? text.size() : close + tag.size();
}

std::size_t operatorLength(std::string_view text) {
    constexpr std::string_view symbols = "+-*/<>=~!@#%^&|`?";
    std::size_t length = 0;
    while (length < text.size() && symbols.find(text[length]) != std::string_view::npos &&
           !startsComment(text.substr(length)))
        ++length;
    return length;
}

/// The length of the comment, quoted text, word or other single character that the text starts with.
std::size_t otherTokenLength(std::string_view text) {
    if (text.starts_with("--"))
        return std::min(text.find_first_of("\r\n"), text.size());
    if (text.starts_with("/*"))
        return blockCommentLength(text);
    if (text.starts_with("E'") || text.starts_with("e'"))
        return quotedLength(text, 1, true);
    if (text.front() == '\'' || text.front() == '"')
        return quotedLength(text, 0, false);
    if (text.front() == '$')
        return dollarQuoteLength(text);
    if (!isWordByte(text.front()))
        return 1;
    return std::ranges::find_if_not(text, [](char c) { return isWordByte(c) || c == '$'; }) - text.begin();
}

/// `LINE 3: ...` as psql has it, for the character that the server counted to.
std::string lineAt(std::string_view sent, qsizetype position) {
    std::size_t offset = 0;
    for (qsizetype seen = 0; offset < sent.size(); ++offset)
        if ((sent[offset] & 0xC0) != 0x80 && ++seen == position)
            break;
    const std::string_view before = sent.substr(0, offset);
    const auto hidden = std::ssize(split(before, hidingMark)) - 1;
    const std::size_t start = before.rfind('\n') + 1;
    const std::string_view line = sent.substr(start, sent.find('\n', start) - start);
    constexpr qsizetype longestLine = 200;
    // Secrets are masked before the cut, which could otherwise leave part of one.
    const QString shown = QString::fromStdString(maskSecrets(replaceAll(trim(line), hidingMark, "")));
    return fmt::format("LINE {}: {}",
                       std::max<std::ptrdiff_t>(std::ranges::count(before, '\n') + 1 - hidden, 1),
                       shown.left(longestLine).toStdString());
}

/// Keeps the server's message, detail and hint, and leaves out what the driver adds.
std::string explainPsqlOdbc(std::string_view message, std::string_view sent) {
    static const QRegularExpression noise(
        R"(^ERROR: |;\n(Error while [^\n]*|No query has been executed[^\n]*)$|\n(CONTEXT: PL/pgSQL function )"
        R"(inline_code_block|(SCHEMA|TABLE|COLUMN|DATA TYPE|CONSTRAINT) NAME: |INTERNAL_POSITION: )[^\n]*)");
    static const QRegularExpression position(R"(\n(?:STATEMENT_)?POSITION: (\d+))",
                                             QRegularExpression::CaseInsensitiveOption);
    QString text = QString::fromUtf8(message.data(), std::ssize(message)).remove(noise);
    if (const auto found = position.match(text); found.hasMatch())
        text.replace(found.capturedStart(), found.capturedLength(),
                     QString::fromStdString("\n" + lineAt(sent, found.captured(1).toLongLong())));
    return text.toStdString();
}

} // namespace

std::string hideFromPsqlOdbc(std::string_view sql) {
    if (sql.find_first_of("?{}") == std::string_view::npos)
        return std::string(sql);
    std::string text;
    while (!sql.empty()) {
        const std::size_t symbols = operatorLength(sql);
        const std::string_view token = sql.substr(0, symbols > 0 ? symbols : otherTokenLength(sql));
        if (token == "{" || token == "}" || (symbols > 0 && token.find('?') != std::string_view::npos))
            text += fmt::format("{}{}\n", hidingMark, token);
        else
            text += token;
        sql.remove_prefix(token.size());
    }
    return text;
}

Result<std::string> postgresConnectionString(const Target& target) {
    std::string libpq;
    const auto pass = [&](std::string_view name, const std::string& value) {
        if (!value.empty())
            libpq += fmt::format("{}='{}' ", name, replaceAll(replaceAll(value, "\\", "\\\\"), "'", "\\'"));
    };
    OdbcKeywords keywords;
    // The driver keeps the braces around these, so an awkward value goes straight to libpq.
    const auto add = [&](const char* keyword, std::string_view libpqName, const std::string& value) {
        if (odbcValue(value) == value)
            keywords.emplace_back(keyword, value);
        else
            pass(libpqName, value);
    };
    const bool hasDsn = !target.value({"odbc_dsn"}).empty();
    add("Server", "host", target.value({"host"}));
    add("Port", "port", target.value({"port"}, hasDsn ? "" : "5432"));
    add("Database", "dbname", target.value({"dbname", "database"}));
    add("Uid", "user", target.value({"user"}));
    // Left to itself the driver turns TLS off.
    const std::string defaultMode = qEnvironmentVariable("PGSSLMODE", "prefer").toStdString();
    keywords.emplace_back("SSLmode", odbcValue(target.value({"sslmode"}, hasDsn ? "" : defaultMode)));
    for (const std::string_view file : {"sslcert", "sslkey", "sslrootcert"})
        pass(file, target.value({file}) == "system" ? "system" : target.path(file).string());
    pass("application_name", target.value({"application_name"}, "daybook"));
    const std::string idle = target.value({"keepalives_idle"}, "0");
    pass("keepalives_idle", idle == "0" ? "60" : idle);
    keywords.emplace_back("Pwd", bracedValue(target.value({"password", "pass"})));
    keywords.emplace_back("pqopt", bracedValue(libpq));
    keywords.emplace_back("ConnSettings", bracedValue("set client_encoding to 'UTF8'"));
    // The driver's logs hold the password, and its savepoints would let a failed transaction commit.
    return odbcConnectionString(target, keywords,
                                {{"CommLog", "0"},
                                 {"Debug", "0"},
                                 {"Protocol", "7.4-0"},
                                 {"UseServerSidePrepare", "0"},
                                 {"UseDeclareFetch", "0"},
                                 {"BoolsAsChar", "0"},
                                 {"LFConversion", "0"},
                                 {"OptionalErrors", "1"}});
}

Result<std::unique_ptr<Connection>> connectPostgres(const Target& target, Access access,
                                                    std::vector<std::string> setup, std::stop_token stop) {
    TRY_ASSIGN(std::string connectionString, postgresConnectionString(target));
    setup.emplace_back("set client_min_messages = error");
    // From version 14, the server can end the query of a client that has died, and free its locks.
    setup.emplace_back("select set_config(name, '1000', false) from pg_settings\n"
                       "where name = 'client_connection_check_interval' and version() like '%linux%'");
    if (access == Access::Read)
        setup.emplace_back("set default_transaction_read_only = on");
    return openOdbcTarget(target,
                          {.connectionString = std::move(connectionString),
                           .protect = hideFromPsqlOdbc,
                           .explain = explainPsqlOdbc},
                          {join(setup, ";\n")}, std::move(stop));
}

} // namespace daybook
