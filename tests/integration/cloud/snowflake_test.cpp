#include "integration/cloud/cloud.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

using testing::HasSubstr;

class Snowflake : public Cloud {
protected:
    Snowflake()
        : Cloud("{type: snowflake, account: a, user: u, database: db, schema: mart, threads: 1}", "sales") {
        warehouse.answer(".schemata", {"SALES|BASE TABLE", "EVENTS|BASE TABLE"});
        warehouse.answer("select count(*)", {"0"});
        warehouse.answer("daybook_rows", {"2024-04-02|2", "2024-04-03|2"});
        useType("TIMESTAMP_NTZ(9)");
    }

    void useType(const std::string& type) {
        warehouse.answer("describe table", {"ID|NUMBER(38,0)", "CREATED_AT|" + type});
    }

    static constexpr std::string_view microbatch =
        "materialized='incremental', incremental_strategy='microbatch', event_time='created_at', begin='2024-04-02', batch_size='day'";
    static constexpr std::string_view overwrite =
        "materialized='incremental', incremental_strategy='insert_overwrite'";
};

TEST_F(Snowflake, View) {
    warehouse.answer(".schemata", {"SALES|VIEW"});
    model("materialized='view'");
    EXPECT_EQ(run(), R"sql(
begin
create or replace view db.mart.sales copy grants as select * from lake.raw.events
commit
)sql");
}

TEST_F(Snowflake, TableIsTransientUnlessToldOtherwise) {
    model("materialized='table', cluster_by=['id'], grants={'select': ['reporter']}");
    EXPECT_EQ(run(), R"sql(
begin
create transient table db.mart.sales__daybook_RUN as select * from lake.raw.events
alter table db.mart.sales__daybook_RUN cluster by (id)
create or replace transient table db.mart.sales clone db.mart.sales__daybook_RUN copy grants
alter table db.mart.sales resume recluster
drop table if exists db.mart.sales__daybook_RUN
begin
show grants on db.mart.sales
grant select on db.mart.sales to reporter
begin
commit
drop table if exists db.mart.sales__daybook_RUN
)sql");
    model("materialized='table', transient=false");
    EXPECT_THAT(run(), testing::Not(HasSubstr("transient")));
}

TEST_F(Snowflake, Append) {
    model("materialized='incremental', incremental_strategy='append'");
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from lake.raw.events
begin
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
}

TEST_F(Snowflake, Merge) {
    model("materialized='incremental', unique_key='id'");
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from lake.raw.events
begin
merge into db.mart.sales as DBT_INTERNAL_DEST using db.mart."daybook_stage (temporary)" as DBT_INTERNAL_SOURCE on DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id when matched then update set "ID" = DBT_INTERNAL_SOURCE."ID", "CREATED_AT" = DBT_INTERNAL_SOURCE."CREATED_AT" when not matched then insert ("ID", "CREATED_AT") values (DBT_INTERNAL_SOURCE."ID", DBT_INTERNAL_SOURCE."CREATED_AT")
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
}

TEST_F(Snowflake, DeleteInsert) {
    model("materialized='incremental', incremental_strategy='delete+insert', unique_key='id'");
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from lake.raw.events
begin
delete from db.mart.sales as DBT_INTERNAL_DEST where (id) in (select DBT_INTERNAL_SOURCE.id from db.mart."daybook_stage (temporary)" as DBT_INTERNAL_SOURCE)
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
}

TEST_F(Snowflake, Microbatch) {
    model(microbatch);
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from (select * from lake.raw.events where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz) as events
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart."daybook_stage (temporary)" group by 1
begin
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz group by 1
delete from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
}

TEST_F(Snowflake, AFirstMicrobatchMakesItsTableBeforeTheTransaction) {
    warehouse.answer(".schemata", {"EVENTS|BASE TABLE"});
    model(microbatch);
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from (select * from lake.raw.events where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz) as events
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart."daybook_stage (temporary)" group by 1
create transient table if not exists db.mart.sales as select * from db.mart."daybook_stage (temporary)" limit 0
begin
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz group by 1
delete from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
}

TEST_F(Snowflake, AFailedInsertIsRolledBack) {
    model(std::string(microbatch) + ", lookback=0");
    warehouse.answer("daybook_rows", {"2024-04-03|2"});
    warehouse.refuse("insert into", "Numeric value is not recognized");
    EXPECT_THAT(run({}, Outcome::Failed),
                testing::AllOf(HasSubstr("\nrollback\n"), testing::Not(HasSubstr("commit"))));
}

TEST_F(Snowflake, BoundsAreTypedForTheColumn) {
    model(std::string(microbatch) + ", meta={'daybook_time_zone': 'Asia/Tokyo'}");
    for (const auto& [type, bound] : {std::pair{"DATE", "'2024-04-02'::date"},
                                      {"TIMESTAMP_NTZ(9)", "'2024-04-02 00:00:00'::timestamp_ntz"},
                                      {"TIMESTAMP_LTZ(9)", "'2024-04-02 00:00:00+09:00'::timestamp_tz"},
                                      {"TIMESTAMP_TZ(9)", "'2024-04-02 00:00:00+09:00'::timestamp_tz"}}) {
        useType(type);
        EXPECT_THAT(run(),
                    testing::AllOf(
                        HasSubstr("alter session set timezone = 'Asia/Tokyo'"),
                        HasSubstr(fmt::format("lake.raw.events where created_at >= {}", bound)),
                        HasSubstr(fmt::format("delete from db.mart.sales where created_at >= {}", bound))));
    }
}

TEST_F(Snowflake, StaticOverwrite) {
    warehouse.answer("as text)", {"2024-04-02 00:00:00.000 Z|2024-04-02 17:00:00.000 -0700"});
    model(std::string(overwrite) +
          ", partition_by={'field': 'created_at', 'data_type': 'timestamp'}, partitions=['a()', 'b()']");
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from lake.raw.events
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart."daybook_stage (temporary)" group by 1
begin
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz group by 1
delete from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
}

TEST_F(Snowflake, DynamicAndCopyOverwriteAreAlike) {
    model(std::string(overwrite) + ", partition_by={'field': 'created_at', 'data_type': 'timestamp'}");
    const std::string dynamic = run();
    EXPECT_EQ(dynamic, R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from lake.raw.events
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart."daybook_stage (temporary)" group by 1
begin
select to_char(created_at::timestamp_ntz, 'YYYY-MM-DD') as daybook_batch, count(*) as daybook_rows from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz group by 1
delete from db.mart.sales where created_at >= '2024-04-02 00:00:00'::timestamp_ntz and created_at < '2024-04-04 00:00:00'::timestamp_ntz
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
    model(std::string(overwrite) +
          ", partition_by={'field': 'created_at', 'data_type': 'timestamp', 'copy_partitions': true}");
    EXPECT_EQ(run(), dynamic);
    EXPECT_THAT(plan().jobs.at(0).notes,
                testing::Contains(testing::Field(&Note::text, HasSubstr("deleted and inserted instead"))));
}

TEST_F(Snowflake, OverwriteWithoutPartitionsReplacesTheTableUnlessThatEmptiesIt) {
    model(overwrite);
    EXPECT_EQ(run(), R"sql(
create temporary table db.mart."daybook_stage (temporary)" as select * from lake.raw.events
begin
select count(*) from db.mart.sales where not exists (select 1 from db.mart."daybook_stage (temporary)")
delete from db.mart.sales where true
insert into db.mart.sales ("ID", "CREATED_AT") select "ID", "CREATED_AT" from db.mart."daybook_stage (temporary)"
commit
drop table if exists db.mart."daybook_stage (temporary)"
)sql");
    warehouse.answer("select count(*)", {"10"});
    EXPECT_THAT(run({}, Outcome::Held), testing::Not(HasSubstr("delete")));
}

} // namespace
} // namespace daybook::test
