#include "sql/scanner.h"

#include "base/text.h"

#include <algorithm>

namespace daybook::sql {

namespace {

/// The kind and length of the token that a text starts with.
struct Lexeme {
    TokenKind kind;
    std::size_t length;
};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool startsWord(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool continuesWord(char c) {
    return startsWord(c) || isDigit(c) || c == '$';
}

template <class Test>
std::size_t skipWhile(std::string_view text, std::size_t from, Test test) {
    while (from < text.size() && test(text[from]))
        ++from;
    return from;
}

std::size_t past(std::string_view text, std::string_view closer, std::size_t from) {
    const std::size_t found = text.find(closer, from);
    return found == std::string_view::npos ? text.size() : found + closer.size();
}

bool startsLineComment(std::string_view text, Flavour flavour) {
    if (text.starts_with("--"))
        return flavour != Flavour::MySql || text.size() == 2 || isBlank(text[2]);
    if (text.starts_with('#'))
        return flavour == Flavour::MySql || flavour == Flavour::BigQuery;
    return flavour == Flavour::Snowflake && text.starts_with("//");
}

/// MariaDB runs what stands in `/*! */` and `/*M! */`.
bool startsBlockComment(std::string_view text, Flavour flavour) {
    return text.starts_with("/*") &&
           !(flavour == Flavour::MySql && (text.starts_with("/*!") || text.starts_with("/*M!")));
}

std::size_t lineLength(std::string_view text, Flavour flavour) {
    const bool returnEndsLine = flavour != Flavour::Sqlite && flavour != Flavour::MySql;
    return std::min(text.size(), text.find_first_of(returnEndsLine ? "\r\n" : "\n"));
}

std::size_t nestedCommentLength(std::string_view text) {
    int depth = 0;
    for (std::size_t i = 0; i + 1 < text.size(); ++i) {
        const std::string_view pair = text.substr(i, 2);
        if (pair != "/*" && pair != "*/")
            continue;
        ++i;
        depth += pair == "/*" ? 1 : -1;
        if (depth == 0)
            return i + 1;
    }
    return text.size();
}

std::size_t quotedLength(std::string_view text, std::string_view quote, bool backslashEscapes) {
    for (std::size_t i = quote.size(); i < text.size(); ++i) {
        if (backslashEscapes && text[i] == '\\') {
            ++i;
        } else if (text.substr(i).starts_with(quote)) {
            const bool doubled = quote.size() == 1 && text.substr(i + 1).starts_with(quote);
            if (!doubled)
                return i + quote.size();
            ++i;
        }
    }
    return text.size();
}

std::optional<Lexeme> quotedLexeme(std::string_view text, Flavour flavour) {
    const std::string_view quote = text.substr(0, 1);
    const bool bigQuery = flavour == Flavour::BigQuery;
    const bool doubleQuotedStrings = bigQuery || flavour == Flavour::MySql;
    if (bigQuery && (text.starts_with("'''") || text.starts_with(R"(""")")))
        return Lexeme{TokenKind::String, quotedLength(text, text.substr(0, 3), true)};
    if (quote == "'" || (quote == "\"" && doubleQuotedStrings))
        return Lexeme{TokenKind::String,
                      quotedLength(text, quote, doubleQuotedStrings || flavour == Flavour::Snowflake)};
    if (quote == "\"" || (quote == "`" && (doubleQuotedStrings || flavour == Flavour::Sqlite)))
        return Lexeme{TokenKind::QuotedName, quotedLength(text, quote, bigQuery)};
    if (quote == "[" && flavour == Flavour::Sqlite)
        return Lexeme{TokenKind::QuotedName, past(text, "]", 1)};
    return std::nullopt;
}

std::optional<Lexeme> dollarQuotedLexeme(std::string_view text, Flavour flavour) {
    if (!text.starts_with('$') || (flavour != Flavour::Postgres && flavour != Flavour::Snowflake))
        return std::nullopt;
    const bool tagged = flavour == Flavour::Postgres && text.size() > 1 && startsWord(text[1]);
    const std::size_t tagEnd =
        tagged ? skipWhile(text, 1, [](char c) { return startsWord(c) || isDigit(c); }) : 1;
    if (!text.substr(tagEnd).starts_with('$'))
        return std::nullopt;
    return Lexeme{TokenKind::String, past(text, text.substr(0, tagEnd + 1), tagEnd + 1)};
}

Lexeme wordLexeme(std::string_view text, Flavour flavour) {
    const bool escapeString =
        flavour == Flavour::Postgres && (text.starts_with("E'") || text.starts_with("e'"));
    if (escapeString)
        return {TokenKind::String, 1 + quotedLength(text.substr(1), "'", true)};
    return {TokenKind::Word, skipWhile(text, 1, continuesWord)};
}

Lexeme firstLexeme(std::string_view text, Flavour flavour) {
    if (startsWord(text.front()))
        return wordLexeme(text, flavour);
    if (isDigit(text.front()))
        return {TokenKind::Number,
                skipWhile(text, 1, [](char c) { return startsWord(c) || isDigit(c) || c == '.'; })};
    if (startsLineComment(text, flavour))
        return {TokenKind::Comment, lineLength(text, flavour)};
    if (startsBlockComment(text, flavour))
        return {TokenKind::Comment,
                flavour == Flavour::Postgres ? nestedCommentLength(text) : past(text, "*/", 2)};
    if (const auto quoted = quotedLexeme(text, flavour))
        return *quoted;
    return dollarQuotedLexeme(text, flavour).value_or(Lexeme{TokenKind::Punctuation, 1});
}

} // namespace

bool Token::is(std::string_view word) const {
    return kind == TokenKind::Word && equalsIgnoringCase(text, word);
}

bool Token::isAnyOf(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [this](std::string_view word) { return is(word); });
}

std::optional<Token> Scanner::next() {
    m_position = skipWhile(m_sql, m_position, isBlank);
    if (m_position == m_sql.size())
        return std::nullopt;
    const Lexeme lexeme = firstLexeme(m_sql.substr(m_position), m_flavour);
    const Token token{lexeme.kind, m_sql.substr(m_position, lexeme.length), m_position};
    m_position = token.end();
    return token;
}

std::optional<Token> Scanner::nextCode() {
    auto token = next();
    while (token && token->kind == TokenKind::Comment)
        token = next();
    return token;
}

std::vector<Token> codeTokens(std::string_view sql, Flavour flavour) {
    std::vector<Token> tokens;
    Scanner scanner(sql, flavour);
    while (const auto token = scanner.nextCode())
        tokens.push_back(*token);
    return tokens;
}

std::string unquoted(const Token& name) {
    if (name.kind != TokenKind::QuotedName || name.text.size() < 2)
        return std::string(name.text);
    const std::string_view quote = name.text.substr(0, 1);
    const std::string_view inside = name.text.substr(1, name.text.size() - 2);
    return quote == "[" ? std::string(inside) : replaceAll(inside, std::string(2, quote.front()), quote);
}

std::string normalised(std::string_view sql, Flavour flavour) {
    return joinMapped(codeTokens(withoutTerminator(sql, flavour), flavour), " ",
                      [](const Token& token) { return token.text; });
}

std::string_view withoutTerminator(std::string_view sql, Flavour flavour) {
    std::size_t end = 0;
    Scanner scanner(sql, flavour);
    while (const auto token = scanner.nextCode()) {
        if (!token->is(';'))
            end = token->end();
    }
    return sql.substr(0, end);
}

} // namespace daybook::sql
