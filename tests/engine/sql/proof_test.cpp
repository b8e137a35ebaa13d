#include "sql/proof.h"

#include "support/scratch.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::sql {
namespace {

using enum Flavour;

/// `events` and `visits` are filtered on `at`, and `products` is read whole.
BatchQuery shop(std::string select, Flavour flavour = Postgres, TimeType type = TimeType::WallClock) {
    return {.select = std::move(select),
            .flavour = flavour,
            .filtered = {{"events", "at", type, {"id", "product_id", "amount", "at", "paid_at"}},
                         {"visits", "at", type, {"id", "at"}}},
            .whole = {{"products", {"product_id", "category", "added_at"}}},
            .eventTime = "at",
            .table = "sales"};
}

std::string verdict(const BatchQuery& query) {
    const Proof proof = prove(query);
    EXPECT_EQ(proof.mergeable, proof.obstacle.empty()) << query.select;
    return proof.mergeable ? "merges" : proof.timeTraced ? "traced" : "untraced";
}

void expectAll(std::string_view expected, Flavour flavour, std::initializer_list<const char*> selects) {
    for (const char* select : selects)
        EXPECT_EQ(verdict(shop(select, flavour)), expected) << select << "\n"
                                                            << prove(shop(select, flavour)).obstacle;
}

TEST(Proof, MergesTheOrdinaryShapes) {
    expectAll(
        "merges", Postgres,
        {
            "select * from events; -- done",
            "with a as (select * from events), b as (select id, at as t from a where amount > 0) select t as at from b",
            "select e.id, p.category, e.at from (select * from events) e left join products p using (product_id)",
            "select category, at from products right join events on true",
            "select cast(at as date) as at, product_id, at::date || '/' || product_id, count(*) from events group by 1, 2",
            "select at::date, sum(amount) from events group by at::date having count(*) > 1",
            "with d as (select date_trunc('day', at) as day, count(*) n from events group by day) select day as at from d",
            "select min(at) as at from events group by date(at), product_id",
            "select at, row_number() over (partition by product_id, at::date order by id) from events",
            "select at, sum(amount) over (w order by id) from events window w as (partition by at::date)",
            "select id, at from events union all select * from visits",
            "select at from events union select at from visits",
            "select distinct on (at::date, id) * from events order by at::date, id",
            "select e.at from events e left join visits v on v.id = e.id and v.at::date = e.at::date",
            "select e.at from events e, visits v where e.at = v.at",
            "select at, count(*) from events full join visits using (at) group by at",
            "select at, (select max(added_at) from products) from events where product_id in (select product_id from products)",
            "select at, tag, now() from events, lateral unnest(array[1, 2]) tag",
            "with unused as (select random() from events limit 1) select * from visits",
            "select t as at from visits v(i, t)",
            "select coalesce(upper(md5(id::text)), '') as k, case when id > 1 then at end as at from events",
        });
}

TEST(Proof, TracesWhatItCannotMerge) {
    expectAll(
        "traced", Postgres,
        {
            "select at, row_number() over (partition by product_id order by at) from events",
            "select at, row_number() over (partition by 1) from events",
            "select * from events order by id limit 10",
            "select max(at) as at from events",
            "select product_id, max(at) as at from events group by 1",
            "select at::date, count(*) from events group by rollup (at::date)",
            "select distinct on (product_id) * from events",
            "select * from events where amount > (select avg(amount) from events)",
            "select e.at from events e join visits v on v.id = e.id",
            "select e.at from events e join visits v on v.at = e.at or v.id = e.id",
            "select e.at from events e left join visits v on true where v.at = e.at",
            "select e.at from products left join events e using (product_id)",
            "select e.at, rank() over (partition by v.at) from events e left join visits v on v.at = e.at",
            "select at, random() from events",
            "select at, my_total(amount) from events group by at",
            "select at, rank() over (partition by date_trunc('week', at)) from events",
            "select at from events except select at from visits limit 1",
            "select at from events where id not in (select id from analytics.sales)",
            "select at from events order by (select max(amount))",
        });
}

TEST(Proof, LosesATimeThatMayLeaveItsBatch) {
    expectAll("untraced", Postgres,
              {
                  "select at + interval '12 hours' as at from events",
                  "select paid_at as at from events",
                  "select date_trunc('month', at) as at from events",
                  "select at::timestamp(0) as at from events",
                  "select at::timestamptz as at from events",
                  "select at from events union all select added_at from products",
                  "select at, paid_at from events union all select paid_at, at from events",
                  "select coalesce(paid_at, at) as at from events",
                  "with events as (select added_at as at from products) select * from events",
                  "select at from events tablesample system (5)",
                  "select at from events qualify row_number() over () = 1",
                  "select at from events; select 1",
              });
}

TEST(Proof, UnitsMustNestInTheBatch) {
    const auto at = [](Grain grain, std::string_view expression) {
        BatchQuery query = shop(fmt::format("select {} as at from events", expression));
        query.timeline.grain = grain;
        return verdict(query);
    };
    EXPECT_EQ(at(Grain::Hour, "at::date"), "untraced");
    EXPECT_EQ(at(Grain::Hour, "date_trunc('hour', at)"), "merges");
    EXPECT_EQ(at(Grain::Month, "date_trunc('week', at)"), "untraced");
    EXPECT_EQ(at(Grain::Month, "date_trunc('month', at::date)::date"), "merges");
    EXPECT_EQ(at(Grain::Month, "date_trunc('month', at::date)"), "untraced");
    EXPECT_EQ(at(Grain::Year, "date_trunc('quarter', at)"), "merges");
}

TEST(Proof, AnInstantIsCutOnlyInTheBatchesZone) {
    BatchQuery query = shop("select at::date as at from events", Postgres, TimeType::Instant);
    EXPECT_EQ(verdict(query), "untraced");
    query.sessionInZone = true;
    EXPECT_EQ(verdict(query), "merges");

    query =
        shop("select (at at time zone 'Asia/Tokyo')::date as at from events", Postgres, TimeType::Instant);
    EXPECT_EQ(verdict(query), "untraced");
    query.timeline.zone = test::must(TimeZone::named("Asia/Tokyo"));
    EXPECT_EQ(verdict(query), "merges");
}

TEST(Proof, KnowsSqlite) {
    expectAll(
        "merges", Sqlite,
        {
            "select date(at) as at, count(*) from events group by 1",
            "select strftime('%Y-%m-%d', [AT]) as `at`, total(amount) from events e group by strftime('%Y-%m-%d', at)",
            "select at, rank() over (partition by date(at, 'auto')), max(id, 3) from events where id is not 3",
        });
    expectAll("traced", Sqlite,
              {"select at, rank() over (partition by date(at)) from events",
               "select at, count(*) from events", "select at from events group by product_id"});
    expectAll("untraced", Sqlite, {"select ifnull(max(at), '2024-01-01') as at from events"});
    expectAll("untraced", Sqlite,
              {"select cast(at as date) as at from events", "select substr(at, 1, 10) as at from events",
               "select date(at, '+1 day') as at from events",
               "select * from (select paid_at as at, at from events)"});
    BatchQuery query = shop("select date(at) as at from events", Sqlite);
    query.timeline.zone = test::must(TimeZone::named("Asia/Tokyo"));
    query.sessionInZone = true;
    EXPECT_EQ(verdict(query), "untraced");
}

TEST(Proof, KnowsTheOtherFlavours) {
    expectAll(
        "merges", MySql,
        {
            "select date(`At`) as `at`, group_concat(id separator \"it's\") from `events` group by 1 # it's",
            "select at, if(id div 2, 'a\\'b', date_add(paid_at, interval 1 day)) from events",
            "select cast(date_format(at, '%Y-%m-%d') as date) as at from events",
        });
    expectAll("traced", MySql, {"select e.at from events e join visits v on e.at = v.at and e.id || v.id"});
    expectAll("untraced", MySql,
              {"select at, @n := @n + 1 from events", "select at from events /*! limit 1 */"});
    expectAll("merges", BigQuery,
              {"select datetime_trunc(at, day) as at, countif(id > 1) from `events` group by 1"});
    BatchQuery query = shop(R"(select date_trunc(day, "AT") as at from events)", Snowflake);
    query.filtered[0].columns = {"ID", "AT"};
    EXPECT_EQ(verdict(query), "merges");
}

TEST(Proof, WorksWithoutTheInputsColumns) {
    const auto blind = [](const char* select, Flavour flavour) {
        BatchQuery query = shop(select, flavour);
        query.filtered[0].columns = query.whole[0].columns = {};
        return verdict(query);
    };
    EXPECT_EQ(blind("select * from products join events using (product_id)", Postgres), "merges");
    EXPECT_EQ(blind("select *, count(*) from events group by 1", Postgres), "traced");
    EXPECT_EQ(blind("select * from (select * from products p join events e on true)", Sqlite), "untraced");
}

TEST(Proof, TellsCopiesFromAggregates) {
    EXPECT_TRUE(prove(shop("with a as (select * from events) select at, rank() over () from a")).rowForRow);
    for (const char* select :
         {"select * from events where id > 0", "select distinct at from events",
          "select at, unnest(array[1]) from events", "select at from events, products",
          "select at from events left join products on true", "select * from events limit 3"})
        EXPECT_FALSE(prove(shop(select)).rowForRow) << select;
    EXPECT_FALSE(prove(shop("select * from events where id > 0")).aggregates);
    EXPECT_TRUE(prove(shop("select * from (select max(at) as at from events) a")).aggregates);
}

TEST(Proof, SeesItsOwnTableBehindAnyObstacle) {
    EXPECT_TRUE(prove(shop("select random(), (select max(id) from mart.sales) from events")).readsItself);
    EXPECT_FALSE(prove(shop("with sales as (select * from events) select * from sales")).readsItself);
}

TEST(Proof, NamesTheObstacle) {
    EXPECT_EQ(prove(shop("select at, row_number() over (partition by id) from events")).obstacle,
              "row_number() is not partitioned by the input's time");
}

TEST(Proof, AQueryTooDeepIsUnproved) {
    for (const int terms : {2'000, 19'000, 100'000}) {
        std::string select = "select at, 1";
        for (int i = 0; i < terms; ++i)
            select += "+1";
        EXPECT_EQ(verdict(shop(select + " from events")), "untraced");
    }
}

} // namespace
} // namespace daybook::sql
