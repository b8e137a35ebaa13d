#include "integration/cloud/cloud.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class BigQuery : public Cloud {
protected:
    BigQuery()
        : Cloud("{type: bigquery, method: oauth, project: p, dataset: d, location: EU, threads: 1}", "売上") {
        warehouse.answer(".TABLES", {"売上|BASE TABLE"});
        warehouse.answer("select count(*)", {"0"});
        warehouse.answer("daybook_rows", {"2024-04-02|2", "2024-04-03|2"});
        warehouse.answer("as string)", {"2024-04-02|2024-04-03"});
        useType("DATE");
    }

    void useType(const std::string& type) {
        warehouse.answer(".COLUMNS", {"id|INT64", "created_at|" + type});
        warehouse.dryRun = {1000,
                            {{.name = "id", .typeName = "INT64"}, {.name = "created_at", .typeName = type}}};
    }

    void overwrite(std::string_view partitioning, std::string_view configs = "",
                   std::string_view select = "select * from {{ source('raw', 'events') }}") {
        model(
            fmt::format(
                "materialized='incremental', incremental_strategy='insert_overwrite', partition_by={{{}}}, {}",
                partitioning, configs),
            select);
    }

    static constexpr std::string_view twoDays = "partitions=[\"date('2024-04-02')\", \"date('2024-04-03')\"]";
};

TEST_F(BigQuery, View) {
    warehouse.answer(".TABLES", {"売上|VIEW"});
    model("materialized='view', grants={'roles/bigquery.dataViewer': ['user:a@example.com']}");
    warehouse.answer("OBJECT_PRIVILEGES", {"roles/bigquery.dataViewer|user:b@example.com"});
    EXPECT_EQ(run(), R"sql(
create or replace view `p`.`d`.`売上` as select * from `lake`.`raw`.`events`
revoke `roles/bigquery.dataViewer` on view `p`.`d`.`売上` from 'user:b@example.com'
grant `roles/bigquery.dataViewer` on view `p`.`d`.`売上` to 'user:a@example.com'
)sql");
}

TEST_F(BigQuery, FirstTableInANewDataset) {
    warehouse.refuse(".TABLES", "Not found: Dataset p:d was not found in location EU");
    model(
        "materialized='table', partition_by={'field': 'created_at', 'granularity': 'month'}, cluster_by=['id'], "
        "require_partition_filter=true, partition_expiration_days=400, hours_to_expiration=6");
    EXPECT_EQ(run(), R"sql(
create schema if not exists `p`.`d` options(location = 'EU')
create table `p`.`d`.`売上__daybook_RUN` partition by date_trunc(created_at, month) cluster by id options(expiration_timestamp = timestamp_add(current_timestamp(), interval 6 hour), partition_expiration_days = 400, require_partition_filter = true) as select * from `lake`.`raw`.`events`
alter table `p`.`d`.`売上__daybook_RUN` rename to `売上`
drop table if exists `p`.`d`.`売上__daybook_RUN`
)sql");
}

TEST_F(BigQuery, Seed) {
    folder.write("seeds/shops.csv", "id,name\n1,\"O'Neil\nLtd\"\n");
    EXPECT_EQ(run({.command = Command::Seed}), R"sql(
create table `p`.`d`.`shops__daybook_RUN` (`id` int64, `name` string)
insert into `p`.`d`.`shops__daybook_RUN` values (1, 'O\'Neil\nLtd')
alter table `p`.`d`.`shops__daybook_RUN` rename to `shops`
drop table if exists `p`.`d`.`shops__daybook_RUN`
)sql");
}

TEST_F(BigQuery, Append) {
    model("materialized='incremental'");
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_RUN` options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
insert into `p`.`d`.`売上` (`id`, `created_at`) select `id`, `created_at` from `p`.`d`.`daybook_stage_RUN`
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
}

TEST_F(BigQuery, Merge) {
    model(
        "materialized='incremental', unique_key='id', partition_by={'field': 'created_at'}, require_partition_filter=true");
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_RUN` partition by created_at options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
merge into `p`.`d`.`売上` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_RUN` as DBT_INTERNAL_SOURCE on DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id and (DBT_INTERNAL_DEST.created_at is null or DBT_INTERNAL_DEST.created_at is not null) when matched then update set `id` = DBT_INTERNAL_SOURCE.`id`, `created_at` = DBT_INTERNAL_SOURCE.`created_at` when not matched then insert (`id`, `created_at`) values (DBT_INTERNAL_SOURCE.`id`, DBT_INTERNAL_SOURCE.`created_at`)
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
}

TEST_F(BigQuery, ARetypingThatItsPartitionFilterForbidsIsRefusedUntouched) {
    warehouse.answer("= '売上'", {"id|STRING", "created_at|DATE"});
    model("materialized='incremental', unique_key='id', partition_by={'field': 'created_at'}, "
          "require_partition_filter=true, on_schema_change='sync_all_columns'");
    EXPECT_THAT(run({}, Outcome::Failed), Not(HasSubstr("alter table")));
    EXPECT_THAT(messages, AllOf(HasSubstr("require_partition_filter"), HasSubstr("--full-refresh")));
}

TEST_F(BigQuery, DeleteInsertIsRefusedAsItCouldNotBeAtomic) {
    model("materialized='incremental', incremental_strategy='delete+insert', unique_key='id'");
    EXPECT_EQ(run({}, Outcome::Failed), "\n");
    EXPECT_THAT(messages, HasSubstr("one transaction"));
}

TEST_F(BigQuery, MicrobatchInAZone) {
    useType("TIMESTAMP");
    warehouse.answer("daybook_rows", {"2024-04-03|2"});
    model(
        "materialized='incremental', incremental_strategy='microbatch', event_time='created_at', begin='2024-04-01', "
        "batch_size='day', lookback=0, unique_key='id', partition_by={'field': 'created_at', 'data_type': 'timestamp'}, "
        "meta={'daybook_time_zone': 'Asia/Tokyo'}");
    EXPECT_EQ(run(), R"sql(
set @@time_zone = 'Asia/Tokyo'
create or replace table `p`.`d`.`daybook_stage_19816_RUN` partition by timestamp_trunc(created_at, day) options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from (select * from `lake`.`raw`.`events` where created_at >= timestamp '2024-04-03 00:00:00+09:00' and created_at < timestamp '2024-04-04 00:00:00+09:00') as `events`
select date(created_at, 'Asia/Tokyo') as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_19816_RUN` group by 1
select date(created_at, 'Asia/Tokyo') as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where created_at >= timestamp '2024-04-03 00:00:00+09:00' and created_at < timestamp '2024-04-04 00:00:00+09:00' group by 1
merge into `p`.`d`.`売上` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_19816_RUN` as DBT_INTERNAL_SOURCE on false when not matched by source and (DBT_INTERNAL_DEST.created_at >= timestamp '2024-04-03 00:00:00+09:00' and DBT_INTERNAL_DEST.created_at < timestamp '2024-04-04 00:00:00+09:00') then delete when not matched then insert (`id`, `created_at`) values (`id`, `created_at`)
set @@time_zone = 'UTC'
drop table if exists `p`.`d`.`daybook_stage_19816_RUN`
)sql");
}

TEST_F(BigQuery, StaticOverwrite) {
    overwrite("'field': 'created_at'",
              std::string(twoDays) + ", require_partition_filter=true, cluster_by='id'");
    EXPECT_EQ(plan().jobs.at(0).estimatedBytes, 1000);
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_20240402_RUN` partition by created_at cluster by id options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_20240402_RUN` group by 1
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where created_at >= date '2024-04-02' and created_at < date '2024-04-04' group by 1
merge into `p`.`d`.`売上` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_20240402_RUN` as DBT_INTERNAL_SOURCE on false when not matched by source and (DBT_INTERNAL_DEST.created_at >= date '2024-04-02' and DBT_INTERNAL_DEST.created_at < date '2024-04-04') then delete when not matched then insert (`id`, `created_at`) values (`id`, `created_at`)
drop table if exists `p`.`d`.`daybook_stage_20240402_RUN`
)sql");
}

TEST_F(BigQuery, DynamicOverwriteFromTheLatestPartition) {
    useType("DATETIME");
    warehouse.answer("daybook_rows", {"2024-04-02 01|2", "2024-04-02 05|2"});
    overwrite("'field': 'created_at', 'data_type': 'datetime', 'granularity': 'hour'", "",
              "select * from {{ source('raw', 'events') }} where created_at >= _dbt_max_partition");
    EXPECT_EQ(run(), R"sql(
declare _dbt_max_partition default (select max(created_at) from `p`.`d`.`売上` where created_at is not null); create or replace table `p`.`d`.`daybook_stage_RUN` partition by datetime_trunc(created_at, hour) options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events` where created_at >= _dbt_max_partition
select format_datetime('%F %H', cast(created_at as datetime)) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_RUN` group by 1
select format_datetime('%F %H', cast(created_at as datetime)) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where ((created_at >= datetime '2024-04-02 01:00:00' and created_at < datetime '2024-04-02 02:00:00') or (created_at >= datetime '2024-04-02 05:00:00' and created_at < datetime '2024-04-02 06:00:00')) group by 1
merge into `p`.`d`.`売上` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_RUN` as DBT_INTERNAL_SOURCE on false when not matched by source and (((DBT_INTERNAL_DEST.created_at >= datetime '2024-04-02 01:00:00' and DBT_INTERNAL_DEST.created_at < datetime '2024-04-02 02:00:00') or (DBT_INTERNAL_DEST.created_at >= datetime '2024-04-02 05:00:00' and DBT_INTERNAL_DEST.created_at < datetime '2024-04-02 06:00:00'))) then delete when not matched then insert (`id`, `created_at`) values (`id`, `created_at`)
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
}

TEST_F(BigQuery, CopyOverwrite) {
    overwrite("'field': 'created_at', 'copy_partitions': true");
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_RUN` partition by created_at options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_RUN` group by 1
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where created_at >= date '2024-04-02' and created_at < date '2024-04-04' group by 1
copy p.d.daybook_stage_RUN$20240402 to p.d.売上
copy p.d.daybook_stage_RUN$20240403 to p.d.売上
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
}

TEST_F(BigQuery, CopyOverwriteClearsAListedPartitionOnlyWithConsent) {
    overwrite("'field': 'created_at', 'copy_partitions': true", twoDays);
    warehouse.answer("daybook_rows\nfrom `p`.`d`.`daybook", {"2024-04-03|2"});
    EXPECT_EQ(run({.allowDelete = true}), R"sql(
create or replace table `p`.`d`.`daybook_stage_20240402_RUN` partition by created_at options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_20240402_RUN` group by 1
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where created_at >= date '2024-04-02' and created_at < date '2024-04-04' group by 1
copy p.d.daybook_stage_20240402_RUN$20240403 to p.d.売上
delete from `p`.`d`.`売上` where created_at >= date '2024-04-02' and created_at < date '2024-04-03'
drop table if exists `p`.`d`.`daybook_stage_20240402_RUN`
)sql");
    warehouse.answer("daybook_rows\nfrom `p`.`d`.`売上`\nwhere created_at >= date '2024-04-03'",
                     {"2024-04-03|2"});
    EXPECT_THAT(run({}, Outcome::Held), AllOf(Not(HasSubstr("delete")), HasSubstr("$20240403 to")));
}

TEST_F(BigQuery, CopyOverwriteOfNoRowsOrNullPartitionsLeavesNothingBehind) {
    overwrite("'field': 'created_at', 'copy_partitions': true");
    const auto onlyDrops = AllOf(Not(HasSubstr("\ncopy ")),
                                 testing::EndsWith("drop table if exists `p`.`d`.`daybook_stage_RUN`\n"));
    warehouse.answer("daybook_rows", {});
    EXPECT_THAT(run(), onlyDrops);
    warehouse.answer("daybook_rows", {"2024-04-02|2", "NULL|3"});
    EXPECT_THAT(run({}, Outcome::Failed), onlyDrops);
    EXPECT_THAT(messages, HasSubstr("3 rows with a NULL"));
}

TEST_F(BigQuery, CopyOverwriteMergesWhereTheColumnsDiffer) {
    overwrite("'field': 'created_at', 'copy_partitions': true");
    warehouse.answer("where table_name = '売上'", {"created_at|DATE"});
    EXPECT_THAT(run(), AllOf(Not(HasSubstr("\ncopy ")), HasSubstr("insert (`created_at`) values")));
}

TEST_F(BigQuery, OverwriteOfIntegerRanges) {
    warehouse.answer("select distinct", {"10", "20", "50"});
    constexpr std::string_view ranges =
        "'field': 'id', 'data_type': 'int64', 'range': {'start': 0, 'end': 100, 'interval': 10}";
    overwrite(ranges);
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_RUN` partition by range_bucket(id, generate_array(0, 100, 10)) options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
select distinct id - mod(mod(id - 0, 10) + 10, 10) from `p`.`d`.`daybook_stage_RUN`
select count(*) from `p`.`d`.`daybook_stage_RUN` where case when id >= 10 and id < 30 or id >= 50 and id < 60 then 0 else 1 end = 1
merge into `p`.`d`.`売上` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_RUN` as DBT_INTERNAL_SOURCE on false when not matched by source and (DBT_INTERNAL_DEST.id >= 10 and DBT_INTERNAL_DEST.id < 30 or DBT_INTERNAL_DEST.id >= 50 and DBT_INTERNAL_DEST.id < 60) then delete when not matched then insert (`id`, `created_at`) values (`id`, `created_at`)
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
    overwrite(std::string(ranges) + ", 'copy_partitions': true");
    EXPECT_THAT(
        run(), AllOf(HasSubstr("$10 to"), HasSubstr("$20 to"), HasSubstr("$50 to"), Not(HasSubstr("merge"))));
}

TEST_F(BigQuery, OverwriteByIngestionTime) {
    overwrite("'field': 'created_at', 'time_ingestion_partitioning': true");
    warehouse.answer("where table_name = '売上'", {"id|INT64"});
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_RUN` options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_RUN` group by 1
select date(_PARTITIONTIME, 'UTC') as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where _PARTITIONTIME >= timestamp '2024-04-02 00:00:00+00:00' and _PARTITIONTIME < timestamp '2024-04-04 00:00:00+00:00' group by 1
merge into `p`.`d`.`売上` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_RUN` as DBT_INTERNAL_SOURCE on false when not matched by source and (DBT_INTERNAL_DEST._PARTITIONTIME >= timestamp '2024-04-02 00:00:00+00:00' and DBT_INTERNAL_DEST._PARTITIONTIME < timestamp '2024-04-04 00:00:00+00:00') then delete when not matched then insert (_PARTITIONTIME, `id`) values (timestamp_trunc(timestamp(created_at), day), `id`)
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
    warehouse.answer(".TABLES", {"NULL|NULL"});
    EXPECT_EQ(run(), R"sql(
create or replace table `p`.`d`.`daybook_stage_RUN` options(expiration_timestamp = timestamp_add(current_timestamp(), interval 12 hour)) as select * from `lake`.`raw`.`events`
select count(*) from `p`.`d`.`daybook_stage_RUN` where created_at is null
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`daybook_stage_RUN` group by 1
create table `p`.`d`.`売上__daybook_RUN` (`id` INT64) partition by timestamp_trunc(_PARTITIONTIME, day)
merge into `p`.`d`.`売上__daybook_RUN` as DBT_INTERNAL_DEST using `p`.`d`.`daybook_stage_RUN` as DBT_INTERNAL_SOURCE on false when not matched by source and (DBT_INTERNAL_DEST._PARTITIONTIME >= timestamp '2024-04-02 00:00:00+00:00' and DBT_INTERNAL_DEST._PARTITIONTIME < timestamp '2024-04-04 00:00:00+00:00') then delete when not matched then insert (_PARTITIONTIME, `id`) values (timestamp_trunc(timestamp(created_at), day), `id`)
alter table `p`.`d`.`売上__daybook_RUN` rename to `売上`
drop table if exists `p`.`d`.`売上__daybook_RUN`
drop table if exists `p`.`d`.`daybook_stage_RUN`
)sql");
}

TEST_F(BigQuery, RebuildOfAnOverwriteModel) {
    overwrite("'field': 'created_at'", "require_partition_filter=true");
    EXPECT_EQ(run({.fullRefresh = true}), R"sql(
create table `p`.`d`.`売上__daybook_RUN` partition by created_at options(require_partition_filter = true) as select * from `lake`.`raw`.`events`
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上__daybook_RUN` where created_at >= date '1900-01-01' and created_at < date '9000-01-01' group by 1
select cast(created_at as date) as daybook_batch, count(*) as daybook_rows from `p`.`d`.`売上` where created_at >= date '1900-01-01' and created_at < date '9000-01-01' group by 1
begin create or replace table `p`.`d`.`売上` copy `p`.`d`.`売上__daybook_RUN`; exception when error then if @@error.message not like '%partitioning spec%' then raise; end if; begin declare daybook_grants array<string>; execute immediate concat('select array_agg(concat(\'grant `\', privilege_type, \'` on table `p`.`d`.`売上__daybook_RUN` to \', format(\'%T\', grantee))) from `p`.`region-', lower('EU'), '`.INFORMATION_SCHEMA.OBJECT_PRIVILEGES where object_schema = \'d\' and object_name = \'売上\'') into daybook_grants; for daybook_grant in (select ddl from unnest(daybook_grants) as ddl) do execute immediate daybook_grant.ddl; end for; drop table if exists `p`.`d`.`売上`; alter table `p`.`d`.`売上__daybook_RUN` rename to `売上`; end; end
drop table if exists `p`.`d`.`売上__daybook_RUN`
drop table if exists `p`.`d`.`売上__daybook_RUN`
)sql");
}

TEST_F(BigQuery, AResumedRebuildStartsAgainAsNothingShowsWhatChanged) {
    model(
        "materialized='incremental', incremental_strategy='microbatch', event_time='created_at', begin='2024-04-03', "
        "batch_size='day', partition_by={'field': 'created_at'}, require_partition_filter=true");
    warehouse.answer("daybook_rows", {"2024-04-03|2"});
    warehouse.refuse(" copy ", "Backend error");
    run({.fullRefresh = true}, Outcome::Failed);
    EXPECT_THAT(messages, HasSubstr("Backend error"));
    warehouse.answer(" copy ", {});
    EXPECT_THAT(run({.command = Command::Retry}),
                AllOf(testing::StartsWith("\ndrop table if exists `p`.`d`.`売上__daybook_RUN`"),
                      Not(HasSubstr("delete from"))));
}

TEST(BigQueryCatalog, WithoutALocationGrantsAreReadWhereTheDatasetIs) {
    Recording warehouse;
    warehouse.answer("@@location", {"asia-northeast1"});
    warehouse.answer("`p`.`region-asia-northeast1`.INFORMATION_SCHEMA", {"viewer|user:old@example.com"});
    const auto connection = must(warehouse.connector()(Access::Read, {}));
    EXPECT_THAT(
        must(must(makeDialect({.type = "bigquery"}))
                 ->applyGrants(*connection, {"p", "d", "t"}, RelationKind::Table, {{"viewer", {}}}, {})),
        testing::ElementsAre("revoke `viewer` on table `p`.`d`.`t` from 'user:old@example.com'"));
}

TEST(BigQueryCatalog, CountsComeFromPartitionsThatFitTheBatches) {
    Recording warehouse;
    const auto connection = must(warehouse.connector()(Access::Read, {}));
    const auto dialect = must(makeDialect({.type = "bigquery"}));
    const auto rows = [&](const std::string& column, const Timeline& timeline) {
        return must(dialect->partitionRows(*connection, {"p", "d", "t"}, column, timeline, {}));
    };
    warehouse.answer("PARTITIONS", {"at|TIMESTAMP|20240402|7|99", "at|TIMESTAMP|__NULL__|1|98"});
    const Timeline days;
    EXPECT_THAT(rows("at", days).value(),
                testing::ElementsAre(testing::FieldsAre(days.batchOfKey("2024-04-02"), 7, "99"),
                                     testing::FieldsAre(std::nullopt, 1, "98")));
    EXPECT_TRUE(rows("at", {Grain::Month}));
    EXPECT_FALSE(rows("at", {Grain::Hour}));
    EXPECT_FALSE(rows("at", {Grain::Day, must(TimeZone::named("Asia/Tokyo"))}));
    EXPECT_FALSE(rows("other", days));
}

} // namespace
} // namespace daybook::test
