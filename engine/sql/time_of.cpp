#include "sql/time_of.h"

#include "base/text.h"
#include "sql/functions.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::sql {

namespace {

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

MaybeTime orNull(MaybeTime time) {
    if (time)
        time->mayBeNull = true;
    return time;
}

/// The unit to which a format of strftime or date_format truncates a time, or empty.
std::string_view unitOfFormat(std::string format, Flavour flavour) {
    format = replaceAll(format, "dT", "d ");
    const std::string_view minute = flavour == Flavour::Sqlite ? "%M" : "%i";
    if (format == fmt::format("%Y-%m-%d %H:{}:%S", minute) ||
        format == fmt::format("%Y-%m-%d %H:{}:00", minute))
        return "minute";
    if (format == "%Y-%m-%d %H:00:00" || format == "%Y-%m-%d %H:00")
        return "hour";
    if (format.ends_with(" 00:00:00"))
        format.resize(format.rfind(' '));
    return format == "%Y-%m-%d" ? "day" : format == "%Y-%m-01" ? "month" : format == "%Y-01-01" ? "year" : "";
}

/// A cast to fewer digits of a second rounds, so only casts that keep them all count.
std::optional<TimeType> typeOfCast(const Node& type, Flavour flavour) {
    const std::string name = nameParts(member(type, "names")).back();
    if (flavour == Flavour::Sqlite || type.contains("typmods") || type.contains("arrayBounds"))
        return std::nullopt;
    if (name == "date")
        return TimeType::Date;
    if (flavour == Flavour::Postgres && isOneOf(name, {"timestamp", "timestamptz"}))
        return name == "timestamp" ? TimeType::WallClock : TimeType::Instant;
    if (flavour == Flavour::BigQuery && isOneOf(name, {"datetime", "timestamp"}))
        return name == "datetime" ? TimeType::WallClock : TimeType::Instant;
    if (flavour == Flavour::Snowflake && isOneOf(name, {"datetime", "timestamp_ntz"}))
        return TimeType::WallClock;
    return std::nullopt;
}

class TimeFollower {
public:
    TimeFollower(const Scope& scope, const TimeRules& rules) : m_scope(scope), m_rules(rules) {}

    MaybeTime of(const Node& expression) const {
        if (const Node& column = member(expression, "ColumnRef"); !column.is_null()) {
            const Field* field = m_scope.find(nameParts(member(column, "fields")), m_rules.flavour());
            return field ? field->time : std::nullopt;
        }
        if (const Node& cast = member(expression, "TypeCast"); !cast.is_null()) {
            const auto type = typeOfCast(member(cast, "typeName"), m_rules.flavour());
            return type ? converted(of(member(cast, "arg")), *type) : std::nullopt;
        }
        if (const Node& call = member(expression, "FuncCall"); !call.is_null())
            return ofCall(call);
        if (const Node& choice = member(expression, "CaseExpr"); !choice.is_null())
            return ofCase(choice);
        if (const Node& coalesce = member(expression, "CoalesceExpr"); !coalesce.is_null())
            return ofFirstPresent(member(coalesce, "args"));
        return ofAny(member(member(expression, "MinMaxExpr"), "args"));
    }

private:
    MaybeTime converted(const MaybeTime& time, TimeType to) const {
        return time ? m_rules.converted(*time, to) : std::nullopt;
    }

    MaybeTime truncated(const MaybeTime& time, std::string_view unit) const {
        return time ? m_rules.truncated(*time, unit) : std::nullopt;
    }

    template <class Expressions>
    MaybeTime ofAny(const Expressions& expressions) const {
        MaybeTime any;
        for (const Node& expression : expressions) {
            any = any ? m_rules.either(any, of(expression)) : of(expression);
            if (!any)
                break;
        }
        return any;
    }

    MaybeTime ofFirstPresent(const Node& arguments) const {
        MaybeTime any;
        for (const Node& argument : arguments) {
            const MaybeTime time = of(argument);
            if (any && !any->mayBeNull && !time)
                return m_rules.besideUnknown(any);
            const bool present = (any && !any->mayBeNull) || (time && !time->mayBeNull);
            any = any ? m_rules.either(any, time) : time;
            if (!any)
                break;
            any->mayBeNull = !present;
        }
        return any;
    }

    MaybeTime ofCase(const Node& choice) const {
        std::vector<std::reference_wrapper<const Node>> results;
        for (const Node& when : member(choice, "args"))
            results.emplace_back(member(member(when, "CaseWhen"), "result"));
        results.emplace_back(member(choice, "defresult"));
        const auto nulls = std::erase_if(results, [](const Node& result) {
            return result.is_null() || member(result, "A_Const").contains("isnull");
        });
        return nulls > 0 ? orNull(ofAny(results)) : ofAny(results);
    }

    MaybeTime ofCall(const Node& call) const {
        const std::string name = functionName(call);
        const Node& arguments = member(call, "args");
        if (arguments.empty())
            return std::nullopt;
        if (functionKind(name, arguments.size(), m_rules.flavour()) == FunctionKind::Aggregate)
            return ofAggregate(name, call);
        if (isOneOf(name, {"ifnull", "nvl"}))
            return ofFirstPresent(arguments);
        if (m_rules.flavour() == Flavour::Sqlite)
            return ofSqliteCall(name, arguments);
        if (name == "date" && arguments.size() == 1)
            return converted(of(arguments[0]), TimeType::Date);
        return arguments.size() == 2 ? ofCallOfTwo(name, arguments[0], arguments[1]) : std::nullopt;
    }

    /// These pick one of the values, or NULL where a filter or a frame leaves none.
    MaybeTime ofAggregate(std::string_view name, const Node& call) const {
        const Node& arguments = member(call, "args");
        const bool picks =
            arguments.size() == 1
                ? isOneOf(name, {"min", "max", "any_value", "first_value", "last_value", "lag", "lead"})
                : arguments.size() == 2 && isOneOf(name, {"lag", "lead", "nth_value"});
        if (!picks)
            return std::nullopt;
        return call.contains("over") || call.contains("agg_filter") ? orNull(of(arguments[0]))
                                                                    : of(arguments[0]);
    }

    MaybeTime ofCallOfTwo(std::string_view name, const Node& first, const Node& second) const {
        const Flavour flavour = m_rules.flavour();
        if (flavour == Flavour::MySql && name == "date_format")
            return converted(truncated(of(first), unitOfFormat(stringConstant(second).value_or(""), flavour)),
                             TimeType::WallClock);
        if (flavour == Flavour::BigQuery &&
            isOneOf(name, {"date_trunc", "datetime_trunc", "timestamp_trunc"}))
            return truncated(of(first), bareName(second));
        if (flavour == Flavour::Snowflake && name == "date_trunc")
            return truncated(of(second), stringConstant(first).value_or(bareName(first)));
        const MaybeTime time = flavour == Flavour::Postgres ? of(second) : std::nullopt;
        if (!time)
            return std::nullopt;
        if (name == "timezone")
            return m_rules.atZone(*time, stringConstant(first).value_or(""));
        // PostgreSQL has no date_trunc for dates, and makes them instants first.
        return name == "date_trunc"
                   ? truncated(time->type == TimeType::Date ? converted(time, TimeType::Instant) : time,
                               stringConstant(first).value_or(""))
                   : std::nullopt;
    }

    /// Any column may hold both text and epoch seconds, and only `auto` reads both. The other is read as
    /// NULL.
    MaybeTime ofSqliteCall(std::string_view name, const Node& arguments) const {
        const std::size_t at = name == "strftime" ? 1 : 0;
        if (isOneOf(name, {"min", "max"}))
            return ofAny(arguments);
        if (!isOneOf(name, {"date", "datetime", "strftime"}) || arguments.size() <= at || !m_rules.inUtc())
            return std::nullopt;
        MaybeTime time = of(arguments[at]);
        bool readsAll = false;
        for (std::size_t i = at + 1; i < arguments.size(); ++i) {
            const std::string modifier = stringConstant(arguments[i]).value_or("");
            if (modifier == "auto")
                readsAll = i == at + 1;
            else if (isOneOf(modifier, {"start of day", "start of month", "start of year"}))
                time = truncated(time, modifier.substr(modifier.rfind(' ') + 1));
            else if (modifier != "unixepoch")
                return std::nullopt;
        }
        const std::string format = stringConstant(arguments[0]).value_or("");
        time = truncated(time, name == "strftime" ? unitOfFormat(format, Flavour::Sqlite)
                               : name == "date"   ? "day"
                                                  : "second");
        return readsAll ? time : orNull(time);
    }

    const Scope& m_scope;
    const TimeRules& m_rules;
};

} // namespace

MaybeTime timeOf(const Node& expression, const Scope& scope, const TimeRules& rules) {
    return TimeFollower(scope, rules).of(expression);
}

} // namespace daybook::sql
