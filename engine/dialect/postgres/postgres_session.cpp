#include "dialect/postgres/postgres_session.h"

#include "base/secrets.h"
#include "base/text.h"
#include "dialect/postgres/postgres_text.h"
#include "dialect/standard/odbc_target.h"
#include "sql/scanner.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

constexpr std::string_view hidingMark = " --\r";

bool isOperatorSymbol(const sql::Token& token) {
    return token.kind == sql::TokenKind::Punctuation &&
           std::string_view("+-*/<>=~!@#%^&|`?").find(token.text) != std::string_view::npos;
}

/// The text of a dollar-quoted string whose tag has an underscore, which the driver takes for no string.
std::optional<std::string_view> unrecognisedString(std::string_view token) {
    const std::size_t end = token.starts_with('$') ? token.find('$', 1) : std::string_view::npos;
    const std::string_view tag = token.substr(0, end + 1);
    if (tag.find('_') == std::string_view::npos || token.size() < 2 * tag.size() || !token.ends_with(tag))
        return std::nullopt;
    return token.substr(tag.size(), token.size() - 2 * tag.size());
}

/// `LINE 3: ...` as psql has it, for the character that the server counted to.
std::string lineAt(std::string_view sent, qsizetype position) {
    std::size_t offset = 0;
    for (qsizetype seen = 0; offset < sent.size(); ++offset)
        if (!continuesCharacter(sent[offset]) && ++seen == position)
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
    QString text = QString::fromUtf8(QByteArrayView(message)).remove(noise);
    if (const auto found = position.match(text); found.hasMatch())
        text.replace(found.capturedStart(), found.capturedLength(),
                     QString::fromStdString("\n" + lineAt(sent, found.captured(1).toLongLong())));
    return text.toStdString();
}

/// psqlODBC takes `?` for a parameter and braces for its escapes, and cannot be told not to. It does pass
/// over comments, and ends one only at a line feed, where the server ends it at a carriage return too. So
/// each such token goes between `--\r` and `\n`, where only the server sees it.
std::string hideFromPsqlOdbc(std::string_view sql) {
    if (sql.find_first_of("?{}") == std::string_view::npos)
        return std::string(sql);
    const std::vector<sql::Token> tokens = sql::codeTokens(sql, sql::Flavour::Postgres);
    std::string text;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::size_t start = tokens[i].offset;
        while (i + 1 < tokens.size() && isOperatorSymbol(tokens[i]) && isOperatorSymbol(tokens[i + 1]) &&
               tokens[i].end() == tokens[i + 1].offset)
            ++i;
        const std::string_view token = sql.substr(start, tokens[i].end() - start);
        if (tokens[i].kind == sql::TokenKind::Punctuation &&
            token.find_first_of("?{}") != std::string_view::npos) {
            text += fmt::format("{}{}{}\n", sql.substr(copied, start - copied), hidingMark, token);
            copied = tokens[i].end();
        } else if (const auto string = unrecognisedString(token)) {
            text.append(sql.substr(copied, start - copied)).append(dollarQuoted(*string));
            copied = tokens[i].end();
        }
    }
    return text.append(sql.substr(copied));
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

} // namespace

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
