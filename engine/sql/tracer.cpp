#include "sql/tracer.h"

#include "base/text.h"
#include "sql/functions.h"
#include "sql/time_of.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::sql {

namespace {

/// More than any warehouse allows. Stars over self-joins could otherwise double the count at each CTE.
constexpr std::size_t maxFields = 20'000;

/// Nodes whose value depends on nothing but the nodes within them.
bool isPlainNode(std::string_view type) {
    static const std::set<std::string_view> plain{
        "A_ArrayExpr", "A_Const",     "A_Expr",           "A_Indices",    "A_Indirection", "A_Star",
        "BoolExpr",    "BooleanTest", "CaseExpr",         "CaseWhen",     "CoalesceExpr",  "CollateClause",
        "Integer",     "List",        "MinMaxExpr",       "NamedArgExpr", "NullTest",      "ResTarget",
        "RowExpr",     "SortBy",      "SQLValueFunction", "String",       "TypeCast",      "WindowDef"};
    return plain.contains(type);
}

bool isNodeType(std::string_view key) {
    return key.front() >= 'A' && key.front() <= 'Z';
}

/// Empty for anything but a column.
std::string columnName(const Node& expression) {
    const auto parts = nameParts(member(member(expression, "ColumnRef"), "fields"));
    return parts.empty() ? std::string() : parts.back();
}

/// Only PostgreSQL names a cast or a call after something in it.
std::string impliedName(const Node& expression, Flavour flavour) {
    if (flavour != Flavour::Postgres || expression.contains("ColumnRef"))
        return columnName(expression);
    if (const Node& cast = member(expression, "TypeCast"); !cast.is_null())
        return impliedName(member(cast, "arg"), flavour);
    return functionName(member(expression, "FuncCall"));
}

/// The columns that `*` or `alias.*` stands for, or nullopt for any other expression.
std::optional<Fields> starFields(const Node& expression, const Scope& scope) {
    const Node& indirection = member(member(expression, "A_Indirection"), "indirection");
    if (!indirection.empty() && indirection.back().contains("A_Star"))
        return unknownFields();
    const Node& parts = member(member(expression, "ColumnRef"), "fields");
    if (parts.empty() || !parts.back().contains("A_Star"))
        return std::nullopt;
    const Fields* fields = parts.size() == 1   ? &scope.star
                           : parts.size() == 2 ? scope.item(nameParts(parts).front())
                                               : nullptr;
    return fields ? *fields : unknownFields();
}

/// A window may take its partitions from a named one, and that from an earlier.
const Node& partitionsOf(const Node& window, const Node& select) {
    const Node* found = &window;
    std::string base = textOf(window, window.contains("name") ? "name" : "refname");
    const Node& named = member(select, "windowClause");
    for (std::size_t i = named.size(); i-- > 0 && !found->contains("partitionClause");) {
        if (const Node& other = named[i].front(); textOf(other, "name") == base) {
            found = &other;
            base = textOf(other, "refname");
        }
    }
    return member(*found, "partitionClause");
}

bool isTimed(const Field& field) {
    return field.time.has_value();
}

bool isSurelyTimed(const Field& field) {
    return field.time && !field.time->mayBeNull;
}

} // namespace

void Rows::obstruct(std::string_view why) {
    if (obstacle.empty())
        obstacle = why;
}

void Rows::include(const Rows& part) {
    obstruct(part.obstacle);
    aggregates = aggregates || part.aggregates;
    readsItself = readsItself || part.readsItself;
}

Rows Tracer::trace(const Node& select) {
    if (select.is_null())
        return {.filtered = true, .obstacle = "it changes a table"};
    const std::size_t outerCtes = m_ctes.size();
    defineCtes(member(select, "withClause"));
    Rows rows = select.contains("larg") ? traceSetOperation(select) : traceBlock(select);
    m_ctes.resize(outerCtes);
    if (rows.filtered && (select.contains("limitCount") || select.contains("limitOffset"))) {
        rows.obstruct("LIMIT and OFFSET count the rows of each batch");
        rows.rowForRow = false;
    }
    if (rows.fields.size() > maxFields)
        rows.fields = unknownFields();
    for (Field& field : rows.fields)
        field.source = -1;
    return rows;
}

void Tracer::defineCtes(const Node& with) {
    const Node& ctes = member(with, "ctes");
    const bool seeEachOther = with.contains("recursive") || m_query.flavour == Flavour::Sqlite;
    if (seeEachOther) {
        for (const Node& cte : ctes)
            m_ctes.emplace_back(textOf(cte.front(), "ctename"),
                                Rows{.filtered = true, .obstacle = "a CTE reads itself or a later one"});
    }
    for (const Node& node : ctes) {
        const Node& cte = node.front();
        Rows rows = trace(member(member(cte, "ctequery"), "SelectStmt"));
        rows.fields = renamed(std::move(rows.fields), nameParts(member(cte, "aliascolnames")));
        m_ctes.emplace_back(textOf(cte, "ctename"), std::move(rows));
    }
}

Rows Tracer::traceSetOperation(const Node& select) {
    const Rows right = trace(member(select, "rarg"));
    Rows rows = trace(member(select, "larg"));
    const std::string operation = textOf(select, "op").substr(std::string_view("SETOP_").size());
    const bool appends = operation == "UNION" && select.contains("all");
    rows.include(right);
    if (rows.filtered != right.filtered)
        rows.obstruct(fmt::format("one side of {} is not filtered by time", operation));
    rows.filtered = rows.filtered || right.filtered;
    rows.rowForRow = false;
    rows.aggregates = rows.aggregates || !appends;

    const std::size_t paired = std::min(placedCount(rows.fields), placedCount(right.fields));
    bool keyed = false;
    for (std::size_t i = 0; i < rows.fields.size(); ++i) {
        MaybeTime& time = rows.fields[i].time;
        const MaybeTime common = i < paired ? m_rules.either(time, right.fields[i].time) : std::nullopt;
        keyed = keyed || (common && !common->mayBeNull);
        time = common || operation != "EXCEPT" ? common : m_rules.besideUnknown(time);
    }
    if (rows.filtered && !appends && !keyed)
        rows.obstruct(fmt::format("{} compares rows that lack the input's time", operation));
    return rows;
}

Rows Tracer::traceBlock(const Node& select) {
    Block block{.select = select};
    readFrom(block);
    for (const char* clause : {"targetList", "valuesLists", "whereClause", "groupClause", "havingClause",
                               "windowClause", "distinctClause", "sortClause", "limitCount", "limitOffset"})
        inspect(member(select, clause), block);
    if (block.mayTotal)
        block.scope.allowNulls();
    readOutputs(block);
    noteGrouping(block);
    for (const Keys& keys : block.keys) {
        if (block.rows.filtered && !keepsBatchesApart(keys, block))
            block.rows.obstruct(keys.complaint);
    }
    block.rows.rowForRow = block.rows.rowForRow && !block.rows.aggregates && !select.contains("whereClause");
    return std::move(block.rows);
}

void Tracer::readOutputs(Block& block) {
    Fields& fields = block.rows.fields;
    if (!block.select.contains("valuesLists"))
        fields.clear();
    block.outputs.resize(fields.size());
    for (const Node& target : member(block.select, "targetList")) {
        const Node& value = member(target.front(), "val");
        if (const auto star = starFields(value, block.scope)) {
            fields.insert(fields.end(), star->begin(), star->end());
            block.outputs.resize(fields.size());
            continue;
        }
        const std::string alias = textOf(target.front(), "name");
        fields.push_back({.name = alias.empty() ? impliedName(value, m_query.flavour) : alias,
                          .time = timeOf(value, block.scope, m_rules)});
        block.outputs.push_back(&value);
    }
}

void Tracer::inspect(const Node& node, Block& block) {
    if (node.is_array()) {
        for (const Node& item : node)
            inspect(item, block);
        return;
    }
    if (!node.is_object())
        return;
    for (const auto& [key, value] : node.items()) {
        if (key == "FuncCall") {
            inspectCall(value, block);
        } else if (key == "ColumnRef") {
            inspectColumn(value, block);
        } else if (key == "SubLink") {
            ++m_subqueryDepth;
            const Rows inner = trace(member(member(value, "subselect"), "SelectStmt"));
            --m_subqueryDepth;
            block.rows.obstruct(inner.filtered ? "a subquery in an expression reads filtered rows"
                                               : inner.obstacle);
            block.rows.readsItself = block.rows.readsItself || inner.readsItself;
            inspect(member(value, "testexpr"), block);
        } else if (key == "GroupingSet") {
            block.mayTotal = true;
            block.rows.obstruct("ROLLUP, CUBE and grouping sets total the rows of each batch");
        } else if (isNodeType(key) && !isPlainNode(key)) {
            block.rows.obstruct("it has an expression that Daybook cannot follow");
        } else {
            inspect(value, block);
        }
    }
}

void Tracer::inspectCall(const Node& call, Block& block) {
    const std::string name = functionName(call);
    const FunctionKind kind = functionKind(name, member(call, "args").size(), m_query.flavour);
    const bool aggregate = kind == FunctionKind::Aggregate && !call.contains("over");
    if (kind == FunctionKind::Unknown)
        block.rows.obstruct(
            fmt::format("{}() is not known to work row by row and give the same each time", name));
    if (kind == FunctionKind::Unknown || kind == FunctionKind::Expanding)
        block.rows.rowForRow = false;
    if (call.contains("over"))
        block.keys.push_back({fmt::format("{}() is not partitioned by the input's time", name),
                              &partitionsOf(member(call, "over"), block.select)});
    if (aggregate && !block.select.contains("groupClause"))
        block.keys.push_back({fmt::format("{}() is not grouped by the input's time", name),
                              &member(block.select, "groupClause")});
    if ((aggregate || kind == FunctionKind::Unknown) && !block.select.contains("groupClause"))
        block.mayTotal = true;
    block.rows.aggregates = block.rows.aggregates || aggregate;
    const bool outer = std::exchange(block.insideAggregate, block.insideAggregate || aggregate);
    inspect(call, block);
    block.insideAggregate = outer;
}

void Tracer::inspectColumn(const Node& column, Block& block) const {
    const auto name = nameParts(member(column, "fields"));
    if (name.size() > 1 && name.back() == "nextval")
        block.rows.obstruct("it draws from a sequence");
    // An aggregate of an outer query's columns belongs to that query, and makes one group of its rows.
    const bool local = name.size() > 1 ? block.scope.item(name.front()) != nullptr
                                       : block.scope.find(name, m_query.flavour) != nullptr;
    if (block.insideAggregate && m_subqueryDepth > 0 && !local)
        block.rows.obstruct(
            fmt::format("a subquery aggregates {}, which may be the outer query's", join(name, ".")));
}

void Tracer::noteGrouping(Block& block) const {
    const Node& distinct = member(block.select, "distinctClause");
    const bool grouped = block.select.contains("groupClause") || block.select.contains("havingClause");
    if (grouped)
        block.keys.push_back({"GROUP BY lacks the input's time", &member(block.select, "groupClause"), true});
    if (!distinct.empty())
        block.keys.push_back(
            {"DISTINCT lacks the input's time", distinct.front().empty() ? nullptr : &distinct, true});
    block.rows.aggregates = block.rows.aggregates || grouped || !distinct.empty();
}

/// Rows of several batches can meet under a key that is NULL. That is harmless where the key is the only time
/// that goes on, since those rows then stay undated, join no others, and are refused in the end.
bool Tracer::keepsBatchesApart(const Keys& keys, const Block& block) const {
    const Fields& fields = block.rows.fields;
    const bool oneTime = std::ranges::count_if(fields, isTimed) == 1;
    if (!keys.expressions)
        return oneTime || std::ranges::any_of(fields, isSurelyTimed);
    const Node* onlyTime =
        oneTime ? block.outputs[std::ranges::find_if(fields, isTimed) - fields.begin()] : nullptr;
    return std::ranges::any_of(*keys.expressions, [&](const Node& key) {
        const auto [time, expression] = resolveKey(key, keys.mayNameOutputs, block);
        return time && (!time->mayBeNull || (onlyTime && expression && *onlyTime == *expression));
    });
}

/// The key's time and expression. Warehouses differ on whether a name means the input's column or the
/// output's, so where it could mean both, both have to do.
std::pair<MaybeTime, const Node*> Tracer::resolveKey(const Node& key, bool mayNameOutputs,
                                                     const Block& block) const {
    const Fields& fields = block.rows.fields;
    if (const Node& ordinal = member(member(member(key, "A_Const"), "ival"), "ival"); ordinal.is_number()) {
        const std::size_t index = ordinal.get<std::size_t>() - 1;
        if (!mayNameOutputs || index >= placedCount(fields))
            return {};
        return {fields[index].time, block.outputs[index]};
    }
    const std::string name = bareName(key);
    const auto output = name.empty() ? fields.end() : std::ranges::find(fields, name, &Field::name);
    const MaybeTime time = timeOf(key, block.scope, m_rules);
    if (output == fields.end())
        return {time, &key};
    const Node* expression = block.outputs[output - fields.begin()];
    if (block.scope.find({name}, m_query.flavour)) {
        const bool same = !expression || columnName(*expression) == name;
        if (!time || !output->time || (!same && (time->mayBeNull || output->time->mayBeNull)))
            return {};
        return {time, expression};
    }
    // PostgreSQL would refuse an output that its keys do not determine; the others would pick a row.
    const bool mayBeInput =
        m_query.flavour != Flavour::Postgres && std::ranges::any_of(block.scope.star, &Field::gap);
    if (!mayNameOutputs || mayBeInput || findField(fields, name, m_query.flavour) != &*output)
        return {};
    return {output->time, expression};
}

} // namespace daybook::sql
