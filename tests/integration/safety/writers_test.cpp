#include "shop.h"

#include <fmt/format.h>

#include <thread>

namespace daybook::test {
namespace {

/// Two checkouts of one project, which share a warehouse and nothing else.
class TwoWriters : public Shop {
protected:
    void slowDownInserts() const {
        if (on(Engine::Postgres))
            sql("create or replace function dawdle() returns trigger language plpgsql as "
                "$$ begin perform pg_sleep(0.03); return new; end $$;"
                "create trigger slow before insert on m for each row execute function dawdle()");
        else if (on(Engine::MariaDb))
            sql("create trigger slow before insert on m for each row set new.v = new.v + sleep(0.03)");
        else
            sql("create trigger slow before insert on m begin select count(*) from t a, t b, t c, t d, t e, t f; end");
    }

    void runBoth(const std::vector<std::string>& one, const std::vector<std::string>& other) {
        m_other.now = project.now;
        m_other.source("t", "ts");
        m_other.model("m", project.folder().read("models/m.sql"));
        const std::array processes{project.start(one), m_other.start(other)};
        for (const auto& process : processes) {
            const CliResult result = finish(*process);
            EXPECT_EQ(result.exitCode, 0) << result;
        }
        EXPECT_EQ(ids(), allIds);
        EXPECT_THAT(warehouse.relations(), ElementsAre("m", "t"));
    }

    const std::vector<std::string> fill{"backfill", "--batches", "2024-10-01..2024-10-05"};

private:
    TestProject m_other{warehouse};
};

SHOP_SUITE(TwoWriters, allEngines);

TEST_P(TwoWriters, NeverDoubleRows) {
    build(copy, "");
    slowDownInserts();
    sql("delete from m");
    runBoth(fill, fill);
    model(copy, "meta={'daybook_merge_batches': 'never'}");
    runBoth(fill, fill);
}

TEST_P(TwoWriters, NeverDoubleRowsOfOverwrittenPartitions) {
    for (const char* mode : {"}", ", 'copy_partitions': true}",
                             R"(}, partitions=["'2024-10-02 00:00:00'", "'2024-10-03 00:00:00'"])"}) {
        project.model(
            "m",
            fmt::format(
                "{{{{ config(materialized='incremental', incremental_strategy='insert_overwrite', "
                "partition_by={{'field': 'ts', 'data_type': 'datetime'{}) }}}}\n"
                "select * from {{{{ source('raw', 't') }}}} {{% if is_incremental() %}} where id between 20 and 39 {{% endif %}}",
                mode));
        SCOPED_TRACE(mode);
        sql("drop table if exists m");
        runBoth({"run"}, {"run"});
        slowDownInserts();
        sql("delete from m where id between 20 and 39");
        runBoth({"run"}, {"run"});
    }
}

TEST_P(TwoWriters, MayBothMakeTheTable) {
    model(copy, "");
    runBoth(fill, fill);
}

TEST_P(TwoWriters, OneMayMakeTheTableThatTheOtherPlannedToMake) {
    model(copy, "");
    const auto makeTable = [&](const RunEvent& event) {
        if (std::holds_alternative<JobStarted>(event))
            sql("create table m as select id, ts, v + 1 as v from t where id < 30");
    };
    EXPECT_THAT(project.run(backfillOf("2024-10-02..2024-10-05"), makeTable), succeeds());
    EXPECT_EQ(ids(), allIds);
    EXPECT_THAT(ids("v = 1"), ElementsAre(11, 12));
}

TEST_P(TwoWriters, MayBothRebuild) {
    build(copy, "meta={'daybook_merge_batches': 'never'}");
    runBoth({"run", "--full-refresh"}, {"run", "--full-refresh"});
}

TEST_P(TwoWriters, OneMayRebuildWhileTheOtherFills) {
    build(copy, "meta={'daybook_merge_batches': 'never'}");
    slowDownInserts();
    runBoth({"run", "--full-refresh"}, fill);
}

TEST_P(TwoWriters, MayShareAHistory) {
    build(copy, "");
    slowDownInserts();
    const auto process = project.start(fill);
    EXPECT_THAT(backfill(1, 5), succeeds());
    EXPECT_EQ(finish(*process).exitCode, 0);
    EXPECT_EQ(ids(), allIds);
}

TEST_P(TwoWriters, OneThatWaitsForTheLockCanBeStopped) {
    build(copy, "");
    sql("update t set v = 1");
    const auto other = warehouse.connect();
    for (const std::string& statement : warehouse.dialect()->transaction(warehouse.relation("m")).begin)
        must(other->execute(statement));
    std::stop_source stop;
    std::jthread stopper;
    const auto stopSoon = [&](const RunEvent& event) {
        if (std::holds_alternative<StepStarted>(event) && !stopper.joinable())
            stopper = std::jthread([&] {
                std::this_thread::sleep_for(std::chrono::milliseconds(300));
                stop.request_stop();
            });
    };
    EXPECT_THAT(project.run(backfillOf("2024-10-03"), stopSoon, stop.get_token()),
                EndsAs(Outcome::Cancelled));
    EXPECT_EQ(ids("v = 0"), allIds);
}

using TwoWritersOnPostgres = TwoWriters;
SHOP_SUITE(TwoWritersOnPostgres, std::array{Engine::Postgres});

TEST_P(TwoWritersOnPostgres, NeverDoubleRowsUnderRepeatableRead) {
    build(copy, "");
    slowDownInserts();
    sql(fmt::format("delete from m; alter database {} set default_transaction_isolation = 'repeatable read'",
                    warehouse.rows("select current_database()").at(0)));
    runBoth(fill, fill);
}

} // namespace
} // namespace daybook::test
