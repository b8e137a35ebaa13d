#include "compile/context/placement.h"

#include "compile/context/relation_object.h"
#include "sql/scanner.h"

#include <algorithm>
#include <set>

namespace daybook {
namespace {

enum class Role {
    Mention,   ///< In a comment, in a string, or part of a longer name.
    Qualifier, ///< Before `.column`.
    Table,
    TableWithoutAlias,
};

/// A relation in text where every relation is only its name.
struct Spot {
    const RelationObject* relation = nullptr;
    std::size_t offset = 0;
    std::size_t end = 0;
    Role role = Role::Table;
};

bool startsAlias(const sql::Token& token) {
    return token.isName() && !token.isAnyOf({"where",     "join",
                                             "inner",     "left",
                                             "right",     "full",
                                             "cross",     "natural",
                                             "on",        "using",
                                             "group",     "order",
                                             "having",    "limit",
                                             "offset",    "union",
                                             "intersect", "except",
                                             "minus",     "window",
                                             "qualify",   "fetch",
                                             "for",       "tablesample",
                                             "sample",    "lateral",
                                             "pivot",     "unpivot",
                                             "returning", "straight_join",
                                             "indexed",   "not",
                                             "asof",      "match_recognize",
                                             "set",       "with",
                                             "into",      "when"});
}

Role roleOf(const Spot& spot, std::span<const sql::Token> tokens) {
    const auto first = std::ranges::lower_bound(tokens, spot.offset, {}, &sql::Token::offset);
    const auto next = std::ranges::lower_bound(tokens, spot.end, {}, &sql::Token::offset);
    if (first == next || first->offset != spot.offset || (next - 1)->end() != spot.end)
        return Role::Mention;
    const bool atEnd = next == tokens.end();
    if (!atEnd && next->is('.'))
        return Role::Qualifier;
    if (first == tokens.begin() || (!atEnd && (startsAlias(*next) || next->is('('))))
        return Role::Table;
    const sql::Token& before = *(first - 1);
    const bool opensJoin = before.is('(') && !atEnd && !next->is(')') && !next->is(',');
    const bool isRead =
        before.isAnyOf({"from", "join", "straight_join", "using", "update"}) || before.is(',');
    return opensJoin || isRead ? Role::TableWithoutAlias : Role::Table;
}

bool losesItsName(const RelationFacts& facts, sql::Flavour flavour) {
    return !facts.where.empty() || !facts.standIn.empty() ||
           (flavour == sql::Flavour::Sqlite && !facts.relation.schema.empty());
}

void appendTable(PlacedSql& placed, const RelationObject& relation) {
    const RelationFacts& facts = relation.facts();
    const std::string text = relation.sql();
    InputUse use{.filtered = facts.filtered, .text = {placed.sql.size(), text.size()}};
    placed.sql += text;
    if (!facts.where.empty())
        use.where = {placed.sql.size() - 1 - facts.where.size(), facts.where.size()};
    if (facts.node) {
        use.node = *facts.node;
        placed.inputs.push_back(use);
    }
}

} // namespace

PlacedSql placeRelations(std::string_view text, std::span<const jinja::Mark> marks, sql::Flavour flavour) {
    std::string plain;
    std::vector<Spot> spots;
    std::size_t copied = 0;
    for (const jinja::Mark& mark : marks) {
        const auto* relation = dynamic_cast<const RelationObject*>(mark.object.get());
        if (!relation || mark.offset < copied)
            continue;
        plain += text.substr(copied, mark.offset - copied);
        const std::size_t offset = plain.size();
        plain += relation->name();
        spots.push_back({relation, offset, plain.size()});
        copied = mark.offset + mark.length;
    }
    plain += text.substr(copied);
    if (spots.empty())
        return {std::move(plain)};

    const std::vector<sql::Token> tokens = sql::codeTokens(plain, flavour);
    std::set<Relation> aliased;
    for (Spot& spot : spots) {
        spot.role = roleOf(spot, tokens);
        if (spot.role == Role::TableWithoutAlias && losesItsName(spot.relation->facts(), flavour))
            aliased.insert(spot.relation->facts().relation);
    }

    PlacedSql placed;
    copied = 0;
    for (const Spot& spot : spots) {
        const RelationObject& relation = *spot.relation;
        placed.sql.append(plain, copied, spot.offset - copied);
        copied = spot.end;
        if (spot.role == Role::Qualifier && aliased.contains(relation.facts().relation))
            placed.sql += relation.alias();
        else if (spot.role == Role::Qualifier || spot.role == Role::Mention)
            copied = spot.offset;
        else
            appendTable(placed, relation);
        if (spot.role == Role::TableWithoutAlias && losesItsName(relation.facts(), flavour))
            placed.sql += " as " + relation.alias();
    }
    placed.sql.append(plain, copied);
    return placed;
}

} // namespace daybook
