#include "random_query.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook::test {

namespace {

/// `@` stands for a time. Some of these keep it in its batch, and some do not.
const std::vector<std::string>& timeChanges(Engine engine) {
    static const std::vector<std::string> postgres{"@::date",
                                                   "cast(@ as date)",
                                                   "date(@)",
                                                   "date_trunc('day', @)",
                                                   "date_trunc('hour', @)",
                                                   "date_trunc('month', @)",
                                                   "date_trunc('week', @)",
                                                   "date_trunc('day', @::date)::date",
                                                   "@::timestamptz",
                                                   "@::timestamp",
                                                   "@::timestamp(0)",
                                                   "(@ at time zone 'UTC')",
                                                   "(@ at time zone 'Asia/Tokyo')",
                                                   "(@ + interval '12 hours')",
                                                   "coalesce(@, timestamp '2024-01-31')"};
    static const std::vector<std::string> sqlite{"date(@)",
                                                 "date(@, 'auto')",
                                                 "date(@, 'unixepoch')",
                                                 "datetime(@, 'auto')",
                                                 "strftime('%Y-%m-%d', @)",
                                                 "strftime('%Y-%m-01', @, 'auto')",
                                                 "strftime('%Y-%m-%dT%H:00:00', @, 'auto')",
                                                 "date(@, 'auto', 'start of month')",
                                                 "date(@, 'auto', '+1 day')",
                                                 "substr(@, 1, 10)",
                                                 "cast(@ as date)",
                                                 "ifnull(@, '2024-01-31')"};
    static const std::vector<std::string> mariaDb{"date(@)",
                                                  "cast(@ as date)",
                                                  "cast(date_format(@, '%Y-%m-01') as date)",
                                                  "cast(date_format(@, '%Y-%m-%d') as date)",
                                                  "date_add(@, interval 12 hour)",
                                                  "last_day(@)",
                                                  "ifnull(@, date '2024-01-31')"};
    return engine == Engine::Postgres ? postgres : engine == Engine::Sqlite ? sqlite : mariaDb;
}

} // namespace

std::string RandomQuery::time(std::string_view prefix) {
    const std::string column = std::string(prefix) + (below(6) == 0 ? "b" : "a");
    if (below(12) == 0)
        return replaceAll(pick({"coalesce(@b, @a)", "coalesce(@a, @b)", "case when @v > 1 then @a end",
                                "case when @v > 1 then @a else @b end"}),
                          "@", prefix);
    return below(2) == 0 ? column : replaceAll(pick(timeChanges(m_engine)), "@", column);
}

std::string RandomQuery::key() {
    return below(4) == 0 ? "k" : time() + pick({"", ", k"});
}

std::string RandomQuery::condition() {
    const std::string other = relation(0, "o");
    return pick({"v > 0", "k <> 1", "a is not null", "k in (select o.v from " + other + ")",
                 "v >= (select avg(o.v) from " + other + ")",
                 "not exists (select 1 from " + other + " where o.k = t.k and o.v = t.v + 2)"});
}

std::string RandomQuery::relation(std::size_t depth, std::string_view alias) {
    if (depth > 0)
        return fmt::format("({}) {}", query(depth), alias);
    const bool cte = !m_ctes.empty() && below(2) == 0;
    return fmt::format(
        "{} {}", cte ? pick(m_ctes) : pick({"$sales", "$sales", "$sales", "$visits", "$lookup"}), alias);
}

std::string RandomQuery::grouped(const std::string& from) {
    const std::string day = time();
    const std::string other = time();
    const std::string by = key();
    return pick({
        fmt::format("select k, count(*) as v, {} as a, max(b) as b from {} group by 1, 3", day, from),
        fmt::format("select min(k) as k, sum(v) as v, {0} as a, min({1}) as b from {2} group by {0}", day,
                    other, from),
        fmt::format("select max(k) as k, count(*) as v, max({}) as a, min(a) as b from {} group by {}", day,
                    from, by),
        fmt::format("select 1 as k, count(*) as v, min(a) as a, max(a) as b from {}", from),
        fmt::format(
            "select k, n as v, d as a, d as b from (select k, count(*) as n, {} as d from {} group by d, k) g",
            day, from),
        fmt::format("select distinct k, 1 as v, {} as a, {} as b from {}", day, other, from),
    });
}

std::string RandomQuery::windowed(const std::string& from) {
    const std::string partition = below(6) == 0 ? "" : "partition by " + key();
    const std::string day = time();
    return pick({
        fmt::format("select k, rank() over ({} order by v) as v, {} as a, b from {}", partition, day, from),
        fmt::format("select k, sum(v) over w as v, max(a) over w as a, a as b from {} window w as ({})", from,
                    partition),
    });
}

std::string RandomQuery::joined(std::size_t depth) {
    const std::string left = relation(depth - 1, "l");
    const std::string right = below(3) == 0 ? "$lookup r" : relation(0, "r");
    const std::string type =
        pick({"", "", "left", "left", "right", m_engine == Engine::MariaDb ? "" : "full"});
    const std::string leftTime = time("l.");
    const std::string rightTime = below(3) == 0 ? time("r.") : replaceAll(leftTime, "l.", "r.");
    const std::string equal = leftTime + " = " + rightTime;
    const std::string first = time(pick({"l.", "l.", "r."}));
    const std::string outputs = fmt::format("l.k, l.v + r.v as v, {} as a, {} as b", first, time("r."));
    if (below(8) == 0)
        return fmt::format("select {} from {}, {} where l.k = r.k and {}", outputs, left, right, equal);
    if (below(8) == 0)
        return fmt::format("select l.k, r.v, a, r.b from {} {} join {} using (a)", left, type, right);
    return fmt::format("select {} from {} {} join {} on {}", outputs, left, type, right,
                       pick({"l.k = r.k", equal, "l.k = r.k and " + equal,
                             type == "full" ? equal : "l.k = r.k and (l.v = r.v or " + equal + ")"}));
}

std::string RandomQuery::withCte(std::size_t depth) {
    const std::string name = fmt::format("c{}", ++m_names);
    const std::string body = query(depth - 1);
    m_ctes.push_back(name);
    const std::string rest = relation(depth - 1, "t");
    m_ctes.pop_back();
    return fmt::format("with {} as ({}) select * from {}", name, body, rest);
}

std::string RandomQuery::query(std::size_t depth) {
    const std::size_t shape = below(depth > 1 ? 12 : 10);
    if (shape >= 10)
        return withCte(depth);
    if (shape >= 8)
        return joined(depth);
    const std::string from = relation(depth - 1, "t");
    switch (shape) {
    case 0: return fmt::format("select * from {} where {}", from, condition());
    case 1: return fmt::format("select t.* from {} order by a, b, k, v{}", from, pick({"", " limit 7"}));
    case 2: return fmt::format("select k, v, {} as a, a as b from {}", time(), from);
    case 3:
    case 4: return grouped(from);
    case 5:
    case 6: return windowed(from);
    default: {
        const std::string operation = pick({"union all", "union all", "union", "except", "intersect"});
        const std::string other = relation(0, "u");
        return fmt::format("select * from {} {} select k, v, {} as a, b from {}", from, operation, time(),
                           other);
    }
    }
}

} // namespace daybook::test
