#include "design/aids/colouring.h"

#include "base/text.h"
#include "jinja/tokens.h"
#include "sql/scanner.h"

#include <algorithm>
#include <unordered_set>

namespace daybook::design {
namespace {

Ink inkOf(const sql::Token& token, std::string_view sql) {
    switch (token.kind) {
    case sql::TokenKind::String: return Ink::String;
    case sql::TokenKind::Number: return Ink::Number;
    case sql::TokenKind::Comment: return Ink::Comment;
    case sql::TokenKind::Punctuation: return Ink::Punctuation;
    case sql::TokenKind::QuotedName: return Ink::Plain;
    case sql::TokenKind::Word: break;
    }
    if (token.offset > 0 && sql[token.offset - 1] == '.')
        return Ink::Plain;
    if (isSqlKeyword(token.text))
        return Ink::Keyword;
    return sql.substr(token.end()).starts_with('(') ? Ink::Function : Ink::Plain;
}

Ink inkOf(const jinja::Token& token, std::string_view source) {
    using enum jinja::TokenKind;
    switch (token.kind) {
    case Comment: return Ink::Comment;
    case String:
    case Invalid: return Ink::String;
    case Integer:
    case Float: return Ink::Number;
    case Operator: return Ink::JinjaPunctuation;
    case Name:
        if (jinja::isKeyword(token.in(source)))
            return Ink::JinjaMark;
        return source.substr(token.offset + token.length).starts_with('(') ? Ink::JinjaMark : Ink::JinjaName;
    default: return Ink::JinjaMark;
    }
}

} // namespace

bool isSqlKeyword(std::string_view word) {
    static const auto words = [] {
        const auto all = split(
            "add all alter analyze and any as asc begin between by cascade case column commit conflict create "
            "cross current current_date current_timestamp declare default delete desc distinct do drop else "
            "end except exists false filter following for from full grant group having if ilike immediate in "
            "index inner insert intersect interval into is join lateral left like limit lock matched "
            "materialized merge natural not null nulls offset on or order outer over partition preceding "
            "qualify recursive rename replace returning revoke right rollback row rows schema select set table "
            "temp temporary then to transaction true truncate unbounded union unique unlogged update using "
            "values view when where window with user current_user session_user current_role current_time "
            "current_catalog current_schema localtime localtimestamp check constraint foreign primary "
            "references collate fetch only key range",
            " ");
        return std::unordered_set(all.begin(), all.end());
    }();
    return words.contains(toLower(word));
}

std::string withoutJinja(std::string_view source) {
    std::string sql(source.size(), ' ');
    for (const jinja::Token& token : jinja::tokenize(source))
        if (token.kind == jinja::TokenKind::Text)
            sql.replace(token.offset, token.length, token.in(source));
    return sql;
}

std::vector<Ink> colourSql(std::string_view sql, sql::Flavour flavour) {
    std::vector inks(sql.size(), Ink::Plain);
    sql::Scanner scanner(sql, flavour);
    while (const auto token = scanner.next())
        std::fill_n(inks.begin() + token->offset, token->text.size(), inkOf(*token, sql));
    return inks;
}

std::vector<Ink> colourTemplate(std::string_view source, sql::Flavour flavour) {
    std::vector<Ink> inks = colourSql(withoutJinja(source), flavour);
    std::size_t reached = 0;
    for (const jinja::Token& token : jinja::tokenize(source)) {
        std::fill(inks.begin() + reached, inks.begin() + token.offset,
                  Ink::JinjaName); // white space in a tag
        reached = token.offset + token.length;
        if (token.kind != jinja::TokenKind::Text)
            std::fill_n(inks.begin() + token.offset, token.length, inkOf(token, source));
    }
    std::fill(inks.begin() + reached, inks.end(), Ink::JinjaName);
    return inks;
}

} // namespace daybook::design
