#include "shop.h"

namespace daybook::test {
namespace {

/// The model's table also holds 100,000 rows of an earlier year, with ids from 1,000.
class LongTable : public Shop {
protected:
    LongTable() {
        build();
        sql("insert into m select 1000 + g, timestamp '2023-01-01' + g * interval '1 minute', 0 "
            "from generate_series(0, 99999) g");
    }

    std::vector<std::string> indexes() const {
        return warehouse.rows(
            "select substring(indexdef from 'USING (.*?\\))') from pg_indexes where tablename = 'm' order by 1");
    }
};

SHOP_SUITE(LongTable, std::array{Engine::Postgres});

TEST_P(LongTable, IsIndexedOnceAndAloud) {
    EXPECT_THAT(notes(project.plan(backfillOf("2024-10-03"))), HasSubstr("daybook_index"));
    EXPECT_THAT(indexes(), IsEmpty());
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(notes(project.plan(backfillOf("2024-10-04"))), Not(HasSubstr("daybook_index")));
    EXPECT_THAT(backfill(4), succeeds());
    EXPECT_THAT(indexes(), ElementsAre("brin (id, ts)"));
    EXPECT_EQ(ids("id < 1000"), allIds);
}

TEST_P(LongTable, StillGivesUpAKeyThatHasMoved) {
    EXPECT_THAT(backfill(3), succeeds());
    sql("insert into t values (50000, '2024-10-03 06:00:00', 1)");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(warehouse.rows("select v from m where id = 50000"), ElementsAre("1"));
}

TEST_P(LongTable, KeepsToTheIndexesThatItHas) {
    sql("create index on m (ts, v)");
    EXPECT_THAT(notes(project.plan(backfillOf("2024-10-03"))), HasSubstr("daybook_index"));
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(indexes(), ElementsAre("brin (id)", "btree (ts, v)"));
}

TEST_P(LongTable, IsIndexedForListedPartitionsToo) {
    project.model("m", R"({{ config(materialized='incremental', incremental_strategy='insert_overwrite',
        partition_by={'field': 'ts', 'data_type': 'datetime'}, partitions=["'2024-10-03'"]) }}
        select id, ts, v + 1 as v from {{ source('raw', 't') }} where id in (31, 32))");
    EXPECT_THAT(project.run(), succeeds());
    EXPECT_THAT(indexes(), ElementsAre("brin (ts)"));
    EXPECT_THAT(ids("v = 1"), ElementsAre(31, 32));
}

TEST_P(LongTable, IsLeftAloneOnRequest) {
    model(copy, "unique_key='id', meta={'daybook_index': false}");
    EXPECT_THAT(backfill(3), succeeds());
    EXPECT_THAT(indexes(), IsEmpty());
}

TEST_P(LongTable, OfAnotherOwnerIsLeftAloneWithoutAnError) {
    const std::string role = warehouse.rows("select 'writer_' || current_database()").at(0);
    const auto connection = warehouse.connect();
    sql("create role " + role + "; grant usage on schema " + warehouse.relation("m").schema + " to " + role +
        "; grant all on m to " + role);
    must(connection->execute("set role " + role));
    for (const std::string& statement :
         warehouse.dialect()->indexBlocks(warehouse.relation("m"), std::array{std::string("ts")}))
        must(connection->execute(statement));
    EXPECT_THAT(indexes(), IsEmpty());
}

} // namespace
} // namespace daybook::test
