#include "sql/scanner.h"

#include <algorithm>
#include <span>

namespace daybook::sql {

namespace {

using Tokens = std::span<const Token>;

bool followedBy(Tokens tokens, std::size_t i, std::initializer_list<std::string_view> words) {
    return i + 1 < tokens.size() && tokens[i + 1].isAnyOf(words);
}

bool isMember(Tokens tokens, std::size_t i) {
    return i > 0 && tokens[i - 1].is('.');
}

/// Whether `begin` in this statement opens a block, rather than a transaction or nothing.
bool holdsBlocks(Tokens tokens) {
    if (tokens.front().is("begin"))
        return tokens.size() > 1 && !tokens[1].is(';') &&
               !followedBy(tokens, 0,
                           {"transaction", "work", "isolation", "read", "deferred", "immediate", "exclusive",
                            "deferrable", "name"});
    if (!tokens.front().is("create"))
        return false;
    const auto object = std::ranges::find_if(tokens, [](const Token& token) {
        return token.is(';') ||
               token.isAnyOf({"trigger", "function", "procedure", "event", "table", "view", "index"});
    });
    return object != tokens.end() && object->isAnyOf({"trigger", "function", "procedure", "event"});
}

int blockDepthChange(Tokens tokens, std::size_t i) {
    if (isMember(tokens, i))
        return 0;
    if (tokens[i].is("begin"))
        return i > 0 && followedBy(tokens, i, {"transaction", "work"}) ? 0 : 1;
    if (tokens[i].is("case"))
        return i > 0 && tokens[i - 1].is("end") ? 0 : 1;
    return tokens[i].is("end") && !followedBy(tokens, i, {"if", "loop", "while", "repeat", "for"}) ? -1 : 0;
}

/// How many tokens the first statement has, without its semicolon.
std::size_t statementLength(Tokens tokens) {
    const bool blocks = holdsBlocks(tokens);
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is(';') && depth <= 0)
            return i;
        if (tokens[i].is('('))
            ++depth;
        else if (tokens[i].is(')'))
            --depth;
        else if (blocks)
            depth += blockDepthChange(tokens, i);
    }
    return tokens.size();
}

std::vector<Tokens> statementsOf(Tokens tokens) {
    std::vector<Tokens> statements;
    while (!tokens.empty()) {
        const std::size_t length = statementLength(tokens);
        if (length > 0)
            statements.push_back(tokens.first(length));
        tokens = tokens.subspan(std::min(length + 1, tokens.size()));
    }
    return statements;
}

bool isWritingWord(Tokens tokens, std::size_t i) {
    const bool called = i + 1 < tokens.size() && tokens[i + 1].is('(');
    if (called)
        return tokens[i].isAnyOf({"nextval", "setval"});
    return !isMember(tokens, i) &&
           tokens[i].isAnyOf({"insert", "update", "delete", "merge", "into", "create"});
}

bool isQuery(Tokens tokens) {
    const auto first = std::ranges::find_if(tokens, [](const Token& token) { return !token.is('('); });
    if (first == tokens.end())
        return false;
    if (first->isAnyOf({"show", "describe", "desc"}))
        return true;
    if (first->is("pragma"))
        return followedBy(tokens, 0, {"table_info", "table_xinfo", "table_list", "index_list", "index_info"});
    if (!first->isAnyOf({"select", "with", "values", "table", "explain"}))
        return false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (isWritingWord(tokens, i))
            return false;
    }
    return true;
}

} // namespace

std::vector<std::string_view> splitStatements(std::string_view sql, Flavour flavour) {
    const std::vector<Token> tokens = codeTokens(sql, flavour);
    std::vector<std::string_view> texts;
    for (const Tokens statement : statementsOf(tokens))
        texts.push_back(
            sql.substr(statement.front().offset, statement.back().end() - statement.front().offset));
    return texts;
}

bool onlyReads(std::string_view sql, Flavour flavour) {
    const std::vector<Token> tokens = codeTokens(sql, flavour);
    return std::ranges::all_of(statementsOf(tokens), isQuery);
}

} // namespace daybook::sql
