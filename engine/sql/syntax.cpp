#include "sql/syntax.h"

#include "base/text.h"
#include "sql/scanner.h"

#include <pg_query.h>

#include <span>

namespace daybook::sql {

namespace {

/// Both libpg_query and the proof recurse over the tree; these keep them well inside a thread's stack.
constexpr std::size_t maxQueryTokens = 40'000;
constexpr int maxTreeDepth = 1'500;

/// PostgreSQL's spelling of an operator or keyword that it lacks. Only what is equated matters to the proof,
/// so any operator that is not `=` will do for a comparison, and one that binds as loosely for a connective.
std::optional<std::string_view> respeltWord(std::span<const Token> rest, Flavour flavour) {
    const Token& word = rest.front();
    if (word.isAnyOf({"glob", "regexp", "rlike"}) && rest.size() > 1 && !rest[1].is('('))
        return "like";
    if (flavour == Flavour::Sqlite && word.is("is") && rest.size() > 2) {
        const Token& operand = rest[rest[1].is("not") ? 2 : 1];
        if (!operand.isAnyOf({"null", "true", "false", "distinct"}))
            return "<>";
    }
    if (flavour == Flavour::BigQuery && word.is("safe_cast"))
        return "cast";
    if (flavour == Flavour::Snowflake && word.is("try_cast"))
        return "cast";
    if (flavour != Flavour::MySql)
        return std::nullopt;
    if (word.is("div"))
        return "/";
    if (word.is("xor"))
        return "or";
    if (word.is("separator"))
        return ",";
    if (word.is("distinctrow"))
        return "distinct";
    return std::nullopt;
}

/// The text for some tokens at the start of `rest`, and how many they are.
std::pair<std::string, std::size_t> respelt(std::span<const Token> rest, Flavour flavour) {
    const Token& token = rest.front();
    if (token.kind == TokenKind::QuotedName)
        return {inQuotes(nameInTree(unquoted(token), flavour), '"'), 1};
    if (token.kind == TokenKind::String && token.text.size() >= 2)
        return {inQuotes(token.text.substr(1, token.text.size() - 2), '\''), 1};
    if (token.is("interval") && rest.size() > 2 && rest[1].kind == TokenKind::Number &&
        rest[2].kind == TokenKind::Word)
        return {"interval '1'", 3};
    if (flavour == Flavour::MySql && rest.size() > 1 && rest[1].text == token.text) {
        if (token.is('|') || token.is('&'))
            return {token.is('|') ? " or " : " and ", 2};
    }
    return {std::string(respeltWord(rest, flavour).value_or(token.text)), 1};
}

std::optional<std::string> inPostgresSpelling(std::span<const Token> tokens, Flavour flavour) {
    std::string text;
    for (std::size_t i = 0; i < tokens.size();) {
        // A variable can carry a value from row to row, and PostgreSQL would take what is left for a comment.
        const bool touches = i > 0 && tokens[i - 1].end() == tokens[i].offset;
        if (tokens[i].is('@') || (touches && tokens[i].is('*') && tokens[i - 1].is('/')))
            return std::nullopt;
        const auto [spelling, count] = respelt(tokens.subspan(i), flavour);
        text += touches && !tokens[i].is('-') ? spelling : " " + spelling;
        i += count;
    }
    return text;
}

std::optional<Node> parseTree(const std::string& sql) {
    const PgQueryParseResult parsed = pg_query_parse(sql.c_str());
    const std::string json = parsed.error ? "" : parsed.parse_tree;
    pg_query_free_parse_result(parsed);
    int deepest = 0;
    const auto keep = [&](int depth, Node::parse_event_t event, const Node& value) {
        deepest = std::max(deepest, depth);
        return event != Node::parse_event_t::key || value != "location";
    };
    Node tree = Node::parse(json, keep, false);
    if (tree.is_discarded() || deepest > maxTreeDepth)
        return std::nullopt;
    return tree;
}

} // namespace

std::optional<Node> parseSelect(std::string_view sql, Flavour flavour) {
    const std::vector<Token> tokens = codeTokens(sql, flavour);
    if (tokens.size() > maxQueryTokens || sql.find('\0') != std::string_view::npos)
        return std::nullopt;
    const auto text = flavour == Flavour::Postgres ? std::string(sql) : inPostgresSpelling(tokens, flavour);
    const auto tree = text ? parseTree(*text) : std::nullopt;
    if (!tree || member(*tree, "stmts").size() != 1)
        return std::nullopt;
    const Node& select = member(member(member(*tree, "stmts").front(), "stmt"), "SelectStmt");
    return select.is_null() ? std::nullopt : std::optional<Node>(std::in_place, select);
}

std::string nameInTree(std::string_view name, Flavour flavour) {
    if (flavour == Flavour::Postgres)
        return std::string(name);
    std::string folded = toLower(name);
    if (flavour != Flavour::Snowflake)
        return folded;
    // Snowflake folds bare names up and the parser folds them down, so exact names trade cases.
    const std::string upper = toUpper(name);
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (folded[i] == name[i])
            folded[i] = upper[i];
    }
    return folded;
}

std::string writtenNameInTree(std::string_view text, Flavour flavour) {
    const std::vector<Token> tokens = codeTokens(text, flavour);
    if (tokens.size() != 1 || !tokens.front().isName())
        return {};
    return tokens.front().kind == TokenKind::Word ? toLower(tokens.front().text)
                                                  : nameInTree(unquoted(tokens.front()), flavour);
}

const Node& member(const Node& node, std::string_view key) {
    static const Node absent;
    const auto found = node.find(key);
    return found == node.end() ? absent : *found;
}

std::string textOf(const Node& node, std::string_view key) {
    const Node& text = member(node, key);
    return text.is_string() ? text.get<std::string>() : std::string();
}

std::vector<std::string> nameParts(const Node& list) {
    std::vector<std::string> parts;
    for (const Node& part : list)
        parts.push_back(textOf(member(part, "String"), "sval"));
    return parts;
}

std::optional<std::string> stringConstant(const Node& expression) {
    const Node& constant = member(member(expression, "A_Const"), "sval");
    return constant.is_null() ? std::nullopt : std::optional(textOf(constant, "sval"));
}

std::string bareName(const Node& expression) {
    const auto parts = nameParts(member(member(expression, "ColumnRef"), "fields"));
    return parts.size() == 1 ? parts.front() : std::string();
}

std::string functionName(const Node& call) {
    const auto parts = nameParts(member(call, "funcname"));
    return parts.size() == 2 && parts.front() == "pg_catalog" ? parts.back() : join(parts, ".");
}

} // namespace daybook::sql
