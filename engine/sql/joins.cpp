#include "base/containers.h"
#include "base/text.h"
#include "sql/time_of.h"
#include "sql/tracer.h"

#include <algorithm>

namespace daybook::sql {

namespace {

Scope sideBySide(Scope left, const Scope& right) {
    append(left.items, right.items);
    append(left.star, right.star);
    append(left.islands, right.islands);
    return left;
}

Scope scopeOfItem(const Rows& rows, const Node& alias, const std::string& ownName, int source) {
    Fields fields = renamed(rows.fields, nameParts(member(alias, "colnames")));
    for (Field& field : fields) {
        field.source = source;
        if (field.time)
            field.time->source = source;
    }
    Scope scope{.items = {{alias.is_null() ? ownName : textOf(alias, "aliasname"), fields}}, .star = fields};
    if (rows.filtered)
        scope.islands = {{source}};
    return scope;
}

/// A scope of whose columns nothing is known.
Scope opaque(Scope scope) {
    scope.items.clear();
    scope.star = unknownFields();
    return scope;
}

bool isEquality(const Node& operation) {
    return textOf(operation, "kind") == "AEXPR_OP" &&
           nameParts(member(operation, "name")) == std::vector<std::string>{"="};
}

} // namespace

void Tracer::readFrom(Block& block) {
    const Node& from = member(block.select, "fromClause");
    for (const Node& item : from) {
        Scope scope = readFromItem(item, block);
        // A comma binds as tightly as JOIN on SQLite, but more loosely in the tree.
        if (m_query.flavour == Flavour::Sqlite && &item != &from.front() && item.contains("JoinExpr")) {
            block.rows.obstruct("it mixes commas and JOIN in one FROM clause");
            scope = opaque(scope);
        }
        block.scope = sideBySide(std::move(block.scope), scope);
    }
    block.rows.filtered = !block.scope.islands.empty();
    block.rows.rowForRow = block.rows.rowForRow && from.size() == 1 && !from.front().contains("JoinExpr");
    linkEquated(member(block.select, "whereClause"), block.scope);
    if (block.scope.islands.size() > 1)
        block.rows.obstruct("two filtered inputs are joined without equating their times");
}

Scope Tracer::readFromItem(const Node& item, Block& block) {
    const Node& body = item.front();
    if (item.contains("JoinExpr"))
        return readJoin(body, block);
    Rows rows;
    if (item.contains("RangeVar")) {
        rows = namedRows(body);
    } else if (item.contains("RangeSubselect")) {
        rows = trace(member(member(body, "subquery"), "SelectStmt"));
    } else if (item.contains("RangeFunction")) {
        inspect(member(body, "functions"), block);
    } else {
        rows.filtered = true;
        rows.obstruct("its FROM clause samples or reshapes a table");
    }
    block.rows.include(rows);
    block.rows.rowForRow = rows.rowForRow;
    return scopeOfItem(rows, member(body, "alias"), textOf(body, "relname"), m_sources++);
}

Scope Tracer::readJoin(const Node& join, Block& block) {
    const Scope left = readFromItem(member(join, "larg"), block);
    const Scope right = readFromItem(member(join, "rarg"), block);
    const std::string type = textOf(join, "jointype");
    const bool keepsLeft = type == "JOIN_LEFT" || type == "JOIN_FULL";
    const bool keepsRight = type == "JOIN_RIGHT" || type == "JOIN_FULL";
    Scope paddedLeft = left;
    Scope paddedRight = right;
    if (keepsRight)
        paddedLeft.allowNulls();
    if (keepsLeft)
        paddedRight.allowNulls();

    Scope joined = sideBySide(paddedLeft, paddedRight);
    if (const auto names = nameParts(member(join, "usingClause")); !names.empty()) {
        const Fields shared = joinUsing(names, type, left, right, joined);
        std::erase_if(joined.star,
                      [&](const Field& field) { return std::ranges::count(names, field.name) > 0; });
        joined.star.insert(joined.star.begin(), shared.begin(), shared.end());
    }
    inspect(member(join, "quals"), block);
    linkEquated(member(join, "quals"), joined);

    const bool keepsWhole = (keepsLeft && left.islands.empty()) || (keepsRight && right.islands.empty());
    if (keepsWhole && !joined.islands.empty())
        block.rows.obstruct("an outer join keeps the rows of an input that is read whole");
    if ((keepsLeft || keepsRight) && !left.islands.empty() && !right.islands.empty() &&
        (left.islands.size() > 1 || right.islands.size() > 1 || joined.islands.size() > 1))
        block.rows.obstruct("two filtered inputs are joined without equating their times");
    return join.contains("isNatural") || join.contains("alias") ? opaque(joined) : joined;
}

Fields Tracer::joinUsing(const std::vector<std::string>& names, std::string_view type, const Scope& left,
                         const Scope& right, Scope& joined) const {
    Fields shared;
    for (const std::string& name : names) {
        const auto timeIn = [&](const Scope& side) {
            const Field* field = side.find({name}, m_query.flavour);
            const bool alone =
                m_query.flavour != Flavour::Sqlite || !field || side.items.size() == 1 ||
                std::none_of(side.star.data(), field, [](const Field& other) { return other.gap; });
            return field && alone ? field->time : std::nullopt;
        };
        const MaybeTime leftTime = timeIn(left);
        const MaybeTime rightTime = timeIn(right);
        MaybeTime time = m_rules.either(leftTime, rightTime);
        if (time) {
            joined.link(leftTime->source, rightTime->source);
            time->source = leftTime->source;
        } else if (type != "JOIN_FULL") {
            time = m_rules.besideUnknown(
                type == "JOIN_RIGHT" || (type == "JOIN_INNER" && !leftTime) ? rightTime : leftTime);
        }
        // Only PostgreSQL's order of these columns is relied on; SQLite leaves them where they were.
        shared.push_back({.name = name, .time = time, .adrift = m_query.flavour != Flavour::Postgres});
    }
    return shared;
}

void Tracer::linkEquated(const Node& condition, Scope& scope) const {
    if (const Node& connective = member(condition, "BoolExpr"); textOf(connective, "boolop") == "AND_EXPR") {
        for (const Node& part : member(connective, "args"))
            linkEquated(part, scope);
    } else if (const Node& operation = member(condition, "A_Expr"); isEquality(operation)) {
        const MaybeTime left = timeOf(member(operation, "lexpr"), scope, m_rules);
        const MaybeTime right = timeOf(member(operation, "rexpr"), scope, m_rules);
        if (m_rules.either(left, right))
            scope.link(left->source, right->source);
    }
}

Rows Tracer::namedRows(const Node& relation) const {
    const std::string name = textOf(relation, "relname");
    const auto isNamed = [&](const auto& input) { return equalsIgnoringCase(input.name, name); };
    if (!relation.contains("schemaname")) {
        const auto cte = std::find_if(m_ctes.rbegin(), m_ctes.rend(),
                                      [&](const auto& named) { return named.first == name; });
        if (cte != m_ctes.rend())
            return cte->second;
    }
    if (const auto input = std::ranges::find_if(m_query.filtered, isNamed); input != m_query.filtered.end())
        return {.fields = inputFields(input->columns, &*input), .filtered = true, .rowForRow = true};
    if (const auto input = std::ranges::find_if(m_query.whole, isNamed); input != m_query.whole.end())
        return {.fields = inputFields(input->columns, nullptr)};
    const std::string own = toLower(m_query.table);
    if (!own.empty() && (toLower(name) == own || toLower(name).ends_with("." + own)))
        return {.readsItself = true, .obstacle = "it reads its own table"};
    return {};
}

Fields Tracer::inputFields(const std::vector<std::string>& columns, const FilteredInput* filtered) const {
    Fields fields;
    for (const std::string& column : columns)
        fields.push_back({.name = nameInTree(column, m_query.flavour)});
    const std::string timeName = filtered ? writtenNameInTree(filtered->timeColumn, m_query.flavour) : "";
    if (timeName.empty())
        return fields.empty() ? unknownFields() : fields;
    if (fields.empty())
        fields = {{.name = timeName, .adrift = true}, {.gap = true}};
    if (const auto field = std::ranges::find(fields, timeName, &Field::name); field != fields.end())
        field->time =
            BatchTime{.type = m_query.flavour == Flavour::Sqlite ? TimeType::Unknown : filtered->timeType};
    return fields;
}

} // namespace daybook::sql
