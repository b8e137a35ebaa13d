#include "dialect_test.h"

namespace daybook::test {
namespace {

TEST(MariaDbDialect, GrantsBecomeExactlyThoseGiven) {
    const TestWarehouse warehouse(Engine::MariaDb);
    warehouse.execute(
        "create table t (id int); create user ann; create user bob; grant select on t to ann, bob");
    for (const std::string& statement :
         must(warehouse.dialect()->applyGrants(warehouse.connection(), warehouse.relation("t"),
                                               RelationKind::Table, {{"select", {"bob"}}}, {})))
        warehouse.execute(statement);
    EXPECT_THAT(
        warehouse.rows("select grantee from information_schema.table_privileges where table_name = 't'"),
        ElementsAre("'bob'@'%'"));
}

/// Keys that differ only far into them, and one that differs from another only in case.
class MariaDbLongKeys : public DialectTest, public testing::WithParamInterface<const char*> {
protected:
    MariaDbLongKeys() : DialectTest(Engine::MariaDb) {
        warehouse.execute(fmt::format(R"(
            create table t (n int, id {0}, v int); create table source (n int, id {0}, v int);
            set @start = repeat('売', 250);
            insert into t values (1, concat(@start, 'a'), 1), (1, concat(@start, 'b'), 2), (1, 'x', 3), (1, null, 4);
            insert into source values (1, concat(@start, 'b'), 20), (1, concat(@start, 'c'), 50), (1, 'X', 30),
                (2, 'x', 60), (1, null, 70))",
                                      GetParam()));
        merge = staged("select * from source");
        merge.keys = {"n", "id"};
        merge.columns = {"n", "id", "v"};
        merge.stageColumns = must(dialect.columns(connection, merge.stage, {}));
        merge.tableColumns = must(dialect.columns(connection, live, {}));
    }

    std::string values() const { return join(warehouse.rows("select v from t order by v"), " "); }

    /// The rows that the server reads to run the statements, once each side has a thousand more.
    std::int64_t rowsRead(const Statements& statements) const {
        const std::string more =
            "with recursive c(i) as (select 1 union all select i + 1 from c where i < 1000) select 1, concat('k', i), 0 from c";
        const auto total = [&] {
            std::int64_t sum = 0;
            for (const std::string& row : warehouse.rows("show session status like 'Handler_read%'"))
                sum += parseInteger(split(row, "|").at(1)).value();
            return sum;
        };
        warehouse.execute(fmt::format("insert into t {0}; insert into stage {0}", more));
        const std::int64_t before = total();
        run(statements);
        return total() - before;
    }

    Merge merge;
};

TEST_P(MariaDbLongKeys, AreMergedByTheirWholeValue) {
    run(dialect.merge(merge));
    EXPECT_EQ(values(), "1 4 20 30 50 60 70");
    EXPECT_LT(rowsRead(dialect.merge(merge)), 50'000);
}

TEST_P(MariaDbLongKeys, AreDeletedByTheirWholeValue) {
    merge.predicates = {"DBT_INTERNAL_SOURCE.v <> 30"};
    run({dialect.deleteKeys(merge)});
    EXPECT_EQ(values(), "1 3 4");
    merge.predicates.clear();
    EXPECT_LT(rowsRead({dialect.deleteKeys(merge)}), 50'000);
    EXPECT_EQ(values(), "1 4");
}

INSTANTIATE_TEST_SUITE_P(As, MariaDbLongKeys, testing::Values("text", "varchar(600)"));

TEST(MariaDbDialect, AnInstantOfTheRepeatedHourIsCopiedExactly) {
    const TestWarehouse warehouse(Engine::MariaDb);
    warehouse.execute("create table t (ts timestamp null); insert into t values ('2024-11-03 09:00:00')");
    warehouse.execute(
        join(warehouse.dialect()->switchZone(must(TimeZone::named("America/Los_Angeles"))).enter, ";"));
    warehouse.execute("create table copy as select * from t");
    EXPECT_EQ(warehouse.number("select unix_timestamp(ts) from copy"), 1'730'624'400);
}

} // namespace
} // namespace daybook::test
