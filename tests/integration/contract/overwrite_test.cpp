#include "base/text.h"
#include "integration/contract/contract.h"

#include <fmt/format.h>

namespace daybook::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

enum class Mode { Static, Dynamic, Copy, StaticCopy };

bool hasList(Mode mode) {
    return mode == Mode::Static || mode == Mode::StaticCopy;
}

constexpr std::string_view untouched = "1:1 2:1 3:1 4:1 5:1 6:1 7:1 8:1 9:1 10:1";
constexpr std::string_view betweenVars =
    "created_on between '{{ var(\"start_date\") }}' and '{{ var(\"end_date\") }}'";
constexpr std::string_view rangeMeta =
    "meta={'daybook_start_var': 'start_date', 'daybook_last_var': 'end_date'}";

class OverwriteContract : public Contract {
protected:
    OverwriteContract(Engine engine, Mode chosen) : Contract(engine), mode(chosen) {
        project.vars = "{start_date: '2024-04-02', end_date: '2024-04-03'}";
        project.write("macros/days.sql", R"({% macro days() %}
            {% set first = modules.datetime.datetime.strptime(var('start_date'), '%Y-%m-%d') %}
            {% set last = modules.datetime.datetime.strptime(var('end_date'), '%Y-%m-%d') %}
            {% set items = [] %}
            {% for n in range((last - first).days + 1) %}
              {% do items.append((first + modules.datetime.timedelta(days=n)).strftime("'%Y-%m-%d'")) %}
            {% endfor %}
            {{ return(items) }}
        {% endmacro %})");
    }

    void model(std::string_view filter = betweenVars, std::string_view configs = rangeMeta,
               std::string_view partitioning = "'field': 'created_on'",
               std::string_view list = "days()") const {
        project.model(
            "sales",
            fmt::format("{{{{ config(materialized='incremental', incremental_strategy='insert_overwrite', "
                        "partition_by={{{}, 'copy_partitions': {}}}, {}{}) }}}}\n"
                        "select * from {{{{ source('raw', 'events') }}}}\n"
                        "{{% if is_incremental() %}} where {} {{% endif %}}",
                        partitioning, mode == Mode::Copy || mode == Mode::StaticCopy,
                        hasList(mode) ? fmt::format("partitions={}, ", list) : "", configs, filter));
    }

    /// Builds the table, and then changes every row of the source.
    void build() {
        run();
        ASSERT_EQ(content(), untouched);
        warehouse.execute("update events set amount = 2");
    }

    static RunRequest backfill(std::string batches) {
        return {.command = Command::Backfill,
                .selection = {.select = {"sales"}},
                .batchList = std::move(batches)};
    }

    const Mode mode;
};

class EveryMode : public OverwriteContract, public testing::WithParamInterface<std::tuple<Engine, Mode>> {
protected:
    EveryMode() : OverwriteContract(std::get<0>(GetParam()), std::get<1>(GetParam())) {}
};

TEST_P(EveryMode, ReplacesTheTwoDaysAndNoOther) {
    model();
    build();
    warehouse.execute("delete from events where id = 6");
    for (int i = 0; i < 2; ++i) {
        run();
        EXPECT_EQ(content(), "1:1 2:1 3:2 4:2 5:2 7:1 8:1 9:1 10:1");
        EXPECT_EQ(summary.attempts[Outcome::Succeeded], 2);
    }
    EXPECT_THAT(warehouse.relations(), ElementsAre("events", "sales"));
}

TEST_P(EveryMode, AListedDayWithNoNewRowsIsHeldAndAnUnlistedOneIsLeft) {
    model();
    build();
    warehouse.execute("delete from events where created_on = '2024-04-02'");
    run({}, hasList(mode) ? Outcome::Held : Outcome::Succeeded);
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:1 5:2 6:2 7:1 8:1 9:1 10:1");
    EXPECT_EQ(summary.attempts[Outcome::Held], hasList(mode) ? 1 : 0);
    run({.command = Command::Retry, .allowDelete = true});
    EXPECT_EQ(warehouse.count("sales"), hasList(mode) ? 8 : 10);
}

TEST_P(EveryMode, ADayThatTheSourceHasPartlyExpiredIsHeld) {
    model();
    build();
    warehouse.execute("delete from events where id <= 3");
    EXPECT_THAT(run({}, Outcome::Held), HasSubstr("2024-04-02 is held"));
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:1 5:2 6:2 7:1 8:1 9:1 10:1");
}

TEST_P(EveryMode, NoRowsIsAResultAndNullPartitionsAreRefused) {
    model("created_on is null");
    build();
    project.vars = "{start_date: '2024-05-01', end_date: '2024-05-01'}";
    run();
    warehouse.execute("insert into events values (11, null, null, 1), (12, null, null, 1)");
    EXPECT_THAT(run({}, Outcome::Failed), HasSubstr("2 rows with a NULL"));
    EXPECT_EQ(content(), untouched);
    EXPECT_THAT(warehouse.relations(), ElementsAre("events", "sales"));
}

TEST_P(EveryMode, AFailureAfterTheWriteLeavesTheTableAsItWas) {
    model();
    build();
    model(betweenVars, "post_hook='select nothing_here from {{ this }}'");
    run({}, Outcome::Failed);
    EXPECT_EQ(content(), untouched);
}

TEST_P(EveryMode, ChosenDaysBecomeTheVars) {
    model();
    build();
    run(backfill("2024-04-01,2024-04-04..2024-04-05"));
    EXPECT_EQ(content(), "1:2 2:2 3:1 4:1 5:1 6:1 7:2 8:2 9:2 10:2");
}

TEST_P(EveryMode, AMissingDayIsFoundAndFilled) {
    model();
    build();
    warehouse.execute("insert into events values (11, '2024-03-30', '2024-03-30 00:00:00', 3)");
    run({.command = Command::Backfill, .states = {.missing = true}});
    EXPECT_EQ(content(), std::string(untouched) + " 11:3");
}

TEST_P(EveryMode, MonthsAreReplacedWhole) {
    warehouse.execute("update events set created_on = '2024-03-31' where id <= 2");
    model(betweenVars, rangeMeta, "'field': 'created_on', 'granularity': 'month'");
    build();
    run(backfill("2024-04"));
    EXPECT_EQ(content(), "1:1 2:1 3:2 4:2 5:2 6:2 7:2 8:2 9:2 10:2");
}

TEST_P(EveryMode, HoursAreReplaced) {
    model("id in (4, 5)", "", "'field': 'created_at', 'data_type': 'datetime', 'granularity': 'hour'",
          "[\"'2024-04-02 12:00:00', '2024-04-03'\"]");
    build();
    run();
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:2 5:2 6:1 7:1 8:1 9:1 10:1");
}

TEST_P(EveryMode, MaxPartitionIsTheTablesLatest) {
    model("created_on >= _dbt_max_partition", "", "'field': 'created_on'", "['_dbt_max_partition']");
    build();
    run();
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:1 5:1 6:1 7:1 8:1 9:2 10:2");
}

TEST_P(EveryMode, RangesOfIntegersAreReplaced) {
    model("id between 4 and 6", "",
          "'field': 'id', 'data_type': 'int64', 'range': {'start': 7, 'end': 99, 'interval': 3}", "[4]");
    build();
    warehouse.execute("delete from events where id = 5");
    run();
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:2 6:2 7:1 8:1 9:1 10:1");
    warehouse.execute("delete from events");
    run({}, hasList(mode) ? Outcome::Held : Outcome::Succeeded);
    EXPECT_EQ(warehouse.count("sales"), 9);
}

TEST_P(EveryMode, ARebuildKeepsViewsAndHoldsRatherThanLoseADay) {
    model();
    build();
    warehouse.execute("create view outside as select * from sales");
    run({.fullRefresh = true});
    EXPECT_EQ(content("outside"), replaceAll(untouched, ":1", ":2"));
    warehouse.execute("delete from events where id <= 2");
    run({.fullRefresh = true}, Outcome::Held);
    EXPECT_EQ(warehouse.count("outside"), 10);
    run({.command = Command::Retry, .allowDelete = true});
    EXPECT_EQ(warehouse.count("outside"), 8);
    EXPECT_THAT(warehouse.relations(), ElementsAre("events", "outside", "sales"));
}

TEST_P(EveryMode, FollowsOnSchemaChange) {
    model(betweenVars, "on_schema_change='append_new_columns'");
    build();
    warehouse.execute("alter table events add column tax integer default 7");
    run();
    EXPECT_THAT(warehouse.rows("select id from sales where tax = 7 order by id"),
                ElementsAre("3", "4", "5", "6"));
}

std::string modeName(const testing::TestParamInfo<EveryMode::ParamType>& info) {
    constexpr std::array names{"static", "dynamic", "copy", "static_copy"};
    return engineName(std::get<0>(info.param)) + "_" +
           names.at(static_cast<std::size_t>(std::get<1>(info.param)));
}

INSTANTIATE_TEST_SUITE_P(On, EveryMode,
                         testing::Combine(testing::ValuesIn(allEngines),
                                          testing::Values(Mode::Static, Mode::Dynamic, Mode::Copy)),
                         modeName);
INSTANTIATE_TEST_SUITE_P(Natively, EveryMode, testing::Values(std::tuple(Engine::Postgres, Mode::StaticCopy)),
                         modeName);

class StaticMode : public OverwriteContract, public testing::WithParamInterface<Engine> {
protected:
    StaticMode() : OverwriteContract(GetParam(), Mode::Static) {}
};

TEST_P(StaticMode, RowsOutsideTheListAreRefused) {
    model("id between 3 and 7");
    build();
    EXPECT_THAT(run({}, Outcome::Failed), AllOf(HasSubstr("1 row outside"), HasSubstr("id=7")));
    EXPECT_EQ(content(), untouched);
}

TEST_P(StaticMode, AListThatIsNotOfWholePartitionsIsRefused) {
    model(betweenVars, "", "'field': 'created_on'", "['2024-04-02']");
    build();
    EXPECT_THAT(run({}, Outcome::Failed), AllOf(HasSubstr("'2018'"), HasSubstr("needs its quotes")));
    model(betweenVars, "", "'field': 'created_on', 'granularity': 'month'");
    EXPECT_THAT(run({}, Outcome::Failed), HasSubstr("within the month 2024-04"));
    EXPECT_EQ(content(), untouched);
}

TEST_P(StaticMode, SendsWhatWasPreviewed) {
    model();
    build();
    const PreparedRun prepared = must(prepareRun(project.open(), {}));
    std::vector<std::string> previewed;
    for (const Statement& statement : prepared.plan.jobs.at(0).steps.at(0).statements)
        previewed.push_back(statement.sql);
    EXPECT_EQ(prepared.plan.jobs[0].rowsToReplace, 4);
    run();
    EXPECT_EQ(sent, previewed);
}

TEST_P(StaticMode, WithoutRangeVarsABackfillOffersThoseThatTheModelReads) {
    model(betweenVars, "");
    build();
    EXPECT_THAT(run(backfill("2024-04-01"), Outcome::Failed),
                AllOf(HasSubstr("daybook_start_var"), HasSubstr("start_date"), HasSubstr("end_date")));
}

TEST_P(StaticMode, ABackfillCreatesTheTable) {
    model();
    run(backfill("2024-04-01,2024-04-04"));
    EXPECT_EQ(content(), untouched);
}

INSTANTIATE_TEST_SUITE_P(On, StaticMode, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

class PostgresCopy : public OverwriteContract {
protected:
    PostgresCopy() : OverwriteContract(Engine::Postgres, Mode::Copy) {}

    std::vector<std::string> partitions() const {
        return warehouse.rows("select tableoid from sales group by 1 order by min(id)");
    }
};

TEST_F(PostgresCopy, SwapsWholePartitionsWithNoDelete) {
    model(betweenVars, "indexes=[{'columns': ['id']}]");
    build();
    const auto before = partitions();
    run();
    EXPECT_THAT(partitions(),
                ElementsAre(before.at(0), Not(before.at(1)), Not(before.at(2)), before.at(3), before.at(4)));
    EXPECT_THAT(sent, Not(Contains(HasSubstr("delete"))));
    EXPECT_EQ(warehouse.number("select count(*) from pg_tables where schemaname = 'public'"), 7);
    EXPECT_EQ(warehouse.number("select count(*) from pg_indexes where schemaname = 'public'"), 6);
}

TEST_F(PostgresCopy, ABackfillCreatesTheTableAndNamesItsPartitions) {
    model();
    run(backfill("2024-04-01,2024-04-04"));
    EXPECT_EQ(content(), untouched);
    EXPECT_EQ(content("sales_20240404"), "7:1 8:1");
}

TEST_F(PostgresCopy, PartitionsFollowTheModelsZone) {
    warehouse.execute("alter table events alter created_at type timestamptz");
    model("id in (4, 5)", "meta={'daybook_time_zone': 'America/Los_Angeles'}",
          "'field': 'created_at', 'data_type': 'timestamp'");
    build();
    run();
    EXPECT_EQ(content(), "1:1 2:1 3:1 4:2 5:2 6:1 7:1 8:1 9:1 10:1");
}

TEST_F(PostgresCopy, AFirstBuildWithNullPartitionsOrNoRowsLeavesNothingAmiss) {
    model();
    warehouse.execute("update events set created_on = null where id <= 3");
    EXPECT_THAT(run({}, Outcome::Failed), HasSubstr("3 rows whose created_on is NULL"));
    EXPECT_THAT(warehouse.relations(), ElementsAre("events"));
    warehouse.execute("delete from events");
    run();
    EXPECT_EQ(warehouse.count("sales"), 0);
}

TEST_F(PostgresCopy, APlainTableGetsTheSameRowsAndThePlanSaysHow) {
    warehouse.execute("create table sales as table events; update events set amount = 2");
    model();
    EXPECT_THAT(notes(project.plan()), HasSubstr("the table is not partitioned"));
    run();
    EXPECT_EQ(content(), "1:1 2:1 3:2 4:2 5:2 6:2 7:1 8:1 9:1 10:1");
}

} // namespace
} // namespace daybook::test
