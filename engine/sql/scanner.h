#pragma once

#include "sql/flavour.h"

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// SQL as a row of tokens, with no grammar. Any bytes will do: an open quote or comment runs to the end.
namespace daybook::sql {

enum class TokenKind {
    Word,       ///< A keyword or a bare name.
    QuotedName, ///< With its quotes.
    String,     ///< With its quotes and any prefix; dollar quotes too.
    Number,
    Comment,     ///< A line comment stops short of its line break.
    Punctuation, ///< One character.
};

/// A view into the scanned text, which must outlive it.
struct Token {
    TokenKind kind = TokenKind::Word;
    std::string_view text;
    std::size_t offset = 0; ///< In bytes.

    std::size_t end() const { return offset + text.size(); }
    bool is(char mark) const { return kind == TokenKind::Punctuation && text.front() == mark; }
    /// Whether it is this bare word, in any case.
    bool is(std::string_view word) const;
    bool isAnyOf(std::initializer_list<std::string_view> words) const;
    bool isName() const { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }
};

/// Reads a token at a time, for callers that need not see them all.
class Scanner {
public:
    Scanner(std::string_view sql, Flavour flavour) : m_sql(sql), m_flavour(flavour) {}

    /// The next token after any white space.
    std::optional<Token> next();
    /// The next token that is not a comment.
    std::optional<Token> nextCode();

private:
    std::string_view m_sql;
    Flavour m_flavour;
    std::size_t m_position = 0;
};

/// Every token that is not a comment.
std::vector<Token> codeTokens(std::string_view sql, Flavour flavour);

/// The name that a word or a quoted name stands for, in the case in which it was written.
std::string unquoted(const Token& name);

/// The tokens, one space apart: equal for SQL that differs only in comments, white space or a last semicolon.
/// It is for comparing, not for running.
std::string normalised(std::string_view sql, Flavour flavour);

/// The text up to the end of its last token that is neither a comment nor a semicolon, so that it can be
/// put in brackets.
std::string_view withoutTerminator(std::string_view sql, Flavour flavour);

/// Each statement, from its first token that is not a comment to its last, without the semicolon. The body
/// of a trigger, routine or `begin ... end` block stays whole.
std::vector<std::string_view> splitStatements(std::string_view sql, Flavour flavour);

/// Whether every statement is a query, judging by its words. What a called function does cannot be seen.
bool onlyReads(std::string_view sql, Flavour flavour);

} // namespace daybook::sql
