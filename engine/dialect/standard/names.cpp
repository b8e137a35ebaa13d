#include "base/text.h"
#include "dialect/standard/standard_dialect.h"
#include "dialect/standard/time_sql.h"

#include <fmt/format.h>

namespace daybook {

Relation StandardDialect::home() const {
    return {.database = m_target.value({"database", "dbname", "catalog", "project"}),
            .schema = m_target.value({"schema", "dataset"})};
}

std::string StandardDialect::quote(std::string_view identifier) const {
    return inQuotes(identifier, '"');
}

std::string StandardDialect::literal(std::string_view text) const {
    return inQuotes(text, '\'');
}

std::string StandardDialect::render(const Relation& relation) const {
    std::string text;
    const auto add = [&](const std::string& part, bool quoted) {
        if (!part.empty())
            text += (text.empty() ? "" : ".") + (quoted ? quote(part) : part);
    };
    add(relation.database, relation.quoting.database);
    add(relation.schema, relation.quoting.schema);
    add(relation.identifier, relation.quoting.identifier);
    return text;
}

std::string StandardDialect::folded(const std::string& name, bool quoted) const {
    return quoted ? name : toLower(name);
}

std::string StandardDialect::catalogName(const Relation& relation) const {
    return folded(relation.identifier, relation.quoting.identifier);
}

std::string StandardDialect::schemaLiteral(const Relation& relation) const {
    return literal(folded(relation.schema, relation.quoting.schema));
}

std::string StandardDialect::quotedNames(std::span<const Column> columns) const {
    return joinMapped(columns, ", ", [&](const Column& column) { return quote(column.name); });
}

std::string StandardDialect::lockName(const Relation& table) const {
    return "daybook " + digest(schemaLiteral(table) + nameLiteral(table));
}

std::string StandardDialect::asText(std::string_view expression) const {
    return fmt::format("cast({} as text)", expression);
}

std::string StandardDialect::inWindow(const TimeColumn& column, const Window& window,
                                      const TimeZone& zone) const {
    const auto bound = [&](Instant time) {
        const Bound at(time, zone);
        return literal(column.kind == TimeKind::Date && !at.startsDay() ? at.date() : at.instantText());
    };
    return halfOpen(operand(column.sql), bound(window.start), bound(window.end));
}

std::string StandardDialect::batchKey(const TimeColumn& column, const Timeline& timeline) const {
    if (column.kind == TimeKind::Date)
        return column.sql;
    return fmt::format(
        fmt::runtime(timeline.grain == Grain::Hour ? "date_trunc('hour', {})" : "cast({} as date)"),
        column.sql);
}

std::string StandardDialect::remainder(std::string_view expression, std::int64_t divisor) const {
    return fmt::format("({}) % {}", expression, divisor);
}

std::string StandardDialect::countByKey(const GroupedCount& count) const {
    return fmt::format("select {} as daybook_batch, count(*) as daybook_rows{}{}\nfrom {}{}{}\ngroup by 1",
                       count.key, count.measures.empty() ? "" : ", ", join(count.measures, ", "), count.from,
                       count.where.empty() ? "" : "\nwhere ", count.where);
}

std::optional<std::string> StandardDialect::asStored(std::string_view time, const Column& column) const {
    return fmt::format("cast({} as {})", time, column.type);
}

std::string StandardDialect::checksum(std::span<const Column> columns) const {
    return fmt::format("sum(hash({}))", quotedNames(columns));
}

ZoneSwitch StandardDialect::switchZone(const TimeZone& zone) const {
    return {{"set time zone " + literal(zone.name())}, {"set time zone local"}};
}

std::string StandardDialect::seedType(SeedType type) const {
    switch (type) {
    case SeedType::Integer: return "integer";
    case SeedType::Number: return "double precision";
    case SeedType::Boolean: return "boolean";
    case SeedType::Date: return "date";
    case SeedType::Timestamp: return "timestamp";
    case SeedType::Text: break;
    }
    return "text";
}

} // namespace daybook
