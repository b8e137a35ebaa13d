#include "base/parallel.h"
#include "base/text.h"
#include "support/servers.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class DialectTest : public testing::Test {
protected:
    explicit DialectTest(Engine engine) : warehouse(engine) {}

    void run(const Statements& statements) const {
        for (const std::string& statement : statements)
            warehouse.execute(statement);
    }

    /// Runs the statements as a run would, and gives the error if there is one.
    std::string underLock(const Statements& statements) const {
        const Transaction transaction = dialect.transaction(live);
        run(transaction.begin);
        for (const std::string& statement : statements) {
            if (const SqlResult result = connection.execute(statement); !result) {
                run(transaction.rollback);
                return result.error().message;
            }
        }
        run(transaction.commit);
        return "";
    }

    std::string rebuild(std::string_view select, const std::vector<Relation>& rebuiltLater = {}) const {
        const Relation built = warehouse.relation("built");
        run({dialect.drop(built, RelationKind::Table)});
        run(dialect.createTable(built, select, {}));
        return underLock(dialect.swapTable(live, RelationKind::Table, built, rebuiltLater, {}));
    }

    Merge staged(std::string_view select) const {
        const Relation stage = dialect.stageRelation(live, "stage");
        run(dialect.createStage(stage, select, {}));
        return {
            .table = live, .stage = stage, .columns = {"id", "v"}, .updateColumns = {"v"}, .keys = {"id"}};
    }

    TestWarehouse warehouse;
    const Dialect& dialect = *warehouse.dialect();
    Connection& connection = warehouse.connection();
    const Relation live = warehouse.relation("t");
};

class AnyDialect : public DialectTest, public testing::WithParamInterface<Engine> {
protected:
    AnyDialect() : DialectTest(GetParam()) {
        warehouse.execute(
            "create table t (id integer, v varchar(10)); insert into t values (1, 'a'), (2, 'b')");
    }

    std::vector<std::string> content() const { return warehouse.rows("select id, v from t order by id, v"); }
};

TEST_P(AnyDialect, ListsWhatItMakes) {
    const Relation table = warehouse.relation("売上 \"`x", "売上_mart");
    for (int i = 0; i < 2; ++i)
        run(dialect.createSchema(table));
    run(dialect.createTable(table, "with s as (select * from t) select * from s -- all", {}));
    run({dialect.createView(warehouse.relation("v", table.schema), "select 1 as one -- just one")});
    EXPECT_EQ(must(dialect.listSchema(connection, table, {})),
              (Dialect::SchemaListing{{table.identifier, RelationKind::Table}, {"v", RelationKind::View}}));
    EXPECT_THAT(must(dialect.listSchemas(connection, {})), Contains(table.schema));
    EXPECT_THAT(warehouse.relations(), ElementsAre("t"));
    EXPECT_EQ(must(dialect.columns(connection, table, {})).size(), 2U);
    EXPECT_THAT(must(dialect.columns(connection, warehouse.relation("absent", "nowhere"), {})), IsEmpty());
    EXPECT_EQ(must(dialect.listSchema(connection, warehouse.relation("t", "nowhere"), {})).has_value(),
              GetParam() == Engine::Sqlite);
}

TEST_P(AnyDialect, FindsNamesThatHoldDots) {
    for (const Relation& table : {warehouse.relation("a.b"), warehouse.relation("c", "d.e")}) {
        run(dialect.createSchema(table));
        run(dialect.createTable(table, "select 1 as one", {}));
        EXPECT_TRUE(must(dialect.listSchema(connection, table, {})).value().contains(table.identifier));
    }
}

TEST_P(AnyDialect, DescribesAQueryAndAltersColumns) {
    const auto shape = must(dialect.describe(connection, "select id, v as w from t -- end", {}));
    ASSERT_EQ(shape.size(), 2U);
    EXPECT_EQ(shape[1].length, GetParam() == Engine::Sqlite ? std::nullopt : std::optional(10));
    run({dialect.addColumn(live, shape[1]), dialect.dropColumn(live, {.name = "v"})});
    run(dialect.retypeColumn(live, {.name = "id", .type = "text"}));
    warehouse.execute("insert into t (id, w) values ('007', 'x')");
    EXPECT_THAT(warehouse.rows("select id, w from t order by id"), ElementsAre("007|x", "1|NULL", "2|NULL"));
}

TEST_P(AnyDialect, ReplacesRowsFromAStage) {
    const Merge merge = staged("select 3 as id, 'c' as v");
    EXPECT_EQ(
        underLock(dialect.replaceRows(live, merge.stage, merge.columns,
                                      [](std::string_view row) { return std::string(row) + "id = 2"; })),
        "");
    EXPECT_THAT(content(), ElementsAre("1|a", "3|c"));
    for (int i = 0; i < 2; ++i)
        run(dialect.createTableLike(warehouse.relation("twin"), merge.stage, {}, {}));
    EXPECT_EQ(warehouse.count("twin"), 0);
}

TEST_P(AnyDialect, DroppingAStageSparesATableOfItsName) {
    run({dialect.dropStage(dialect.stageRelation(live, "t"))});
    EXPECT_EQ(warehouse.count("t"), 2);
}

TEST_P(AnyDialect, MergesByKey) {
    run(dialect.merge(staged("select 2 as id, 'new' as v union all select 3, 'c'")));
    EXPECT_THAT(content(), ElementsAre("1|a", "2|new", "3|c"));
}

TEST_P(AnyDialect, AMergeThatChangesWhatItsPredicateTestsInsertsNothingTwice) {
    Merge merge = staged("select 2 as id, 'new' as v");
    merge.predicates = {"DBT_INTERNAL_DEST.v = 'b'"};
    run(dialect.merge(merge));
    EXPECT_THAT(content(), ElementsAre("1|a", "2|new"));
}

TEST_P(AnyDialect, DeletesKeysWithinThePredicates) {
    Merge merge = staged("select 1 as id, 'x' as v union all select 2, 'y'");
    merge.predicates = {"v = 'b' or v = 'z'", "DBT_INTERNAL_SOURCE.v <> DBT_INTERNAL_DEST.v"};
    run({dialect.deleteKeys(merge)});
    EXPECT_THAT(content(), ElementsAre("1|a"));
}

TEST_P(AnyDialect, AKeyThatTheStageLacksDeletesNothing) {
    EXPECT_FALSE(connection.execute(dialect.deleteKeys(staged("select 'x' as v"))));
    EXPECT_EQ(warehouse.count("t"), 2);
}

TEST_P(AnyDialect, AChecksumFollowsContentAndNotOrder) {
    const auto sum = [&] {
        return warehouse.rows("select " + dialect.checksum(must(dialect.columns(connection, live, {}))) +
                              " from t");
    };
    const auto before = sum();
    warehouse.execute("delete from t; insert into t values (2, 'b'), (1, 'a')");
    EXPECT_EQ(sum(), before);
    warehouse.execute("update t set id = 3 - id");
    EXPECT_NE(sum(), before);
}

TEST_P(AnyDialect, MakesAnIndexOnce) {
    warehouse.execute("create table e (c " + warehouse.timestampType() +
                      "); insert into e values ('2024-01-01'), "
                      "('2024-01-02')");
    const std::string select =
        "select * from e where " + dialect.inWindow({"c", TimeKind::WallClock}, Timeline().window(20000), {});
    EXPECT_TRUE(must(dialect.readsWhole(connection, select, {})));
    run(dialect.createIndex(warehouse.relation("e"), {.columns = {"c"}}));
    EXPECT_FALSE(must(dialect.readsWhole(connection, select, {})));
    warehouse.execute("alter table e rename to f");
    run(dialect.createIndex(warehouse.relation("f"), {.columns = {dialect.quote("c")}}));
    const std::map<Engine, std::string> indexes{
        {Engine::Sqlite, "select name from pragma_index_list('f')"},
        {Engine::Postgres, "select indexname from pg_indexes where tablename = 'f'"},
        {Engine::MariaDb, "show index from f"}};
    EXPECT_EQ(warehouse.rows(indexes.at(GetParam())).size(), 1U);
}

TEST_P(AnyDialect, IndexesAStage) {
    const Relation stage = staged("select 1 as id, 'a' as v").stage;
    run(dialect.createIndex(stage, {.columns = {"id"}, .unique = true}));
    EXPECT_FALSE(connection.execute("insert into " + dialect.render(stage) + " values (1, 'b')"));
}

TEST_P(AnyDialect, ASwapCopesWithATableThatCameOrWentSinceItWasPlanned) {
    const Relation built = warehouse.relation("built");
    run(dialect.createTable(built, "select 8 as id", {}));
    EXPECT_EQ(underLock(dialect.swapTable(live, std::nullopt, built, {}, {})), "");
    EXPECT_NE(underLock(dialect.swapTable(live, RelationKind::Table, built, {}, {})), "");
    EXPECT_EQ(warehouse.number("select id from t"), 8);
    warehouse.execute("drop table t");
    EXPECT_EQ(rebuild("select 9 as id"), "");
    EXPECT_THAT(warehouse.relations(), ElementsAre("t"));
}

TEST_P(AnyDialect, KnowsWhetherItsSessionIsInUtc) {
    const ZoneSwitch london = dialect.switchZone(must(TimeZone::named("Europe/London")));
    run(london.enter);
    EXPECT_EQ(must(dialect.sessionIsUtc(connection, {})), GetParam() == Engine::Sqlite);
    run(london.leave);
    EXPECT_TRUE(must(dialect.sessionIsUtc(connection, {})));
}

TEST_P(AnyDialect, HasMd5) {
    EXPECT_THAT(warehouse.rows("select md5('abc'), md5(null)"),
                ElementsAre("900150983cd24fb0d6963f7d28e17f72|NULL"));
}

TEST_P(AnyDialect, ViewsSurviveASwap) {
    warehouse.execute("create view v1 as select id from t; create view v2 as select max(id) as top from v1");
    EXPECT_EQ(rebuild("select 9 as id, 1 as added"), "");
    EXPECT_EQ(warehouse.number("select top from v2"), 9);
    EXPECT_THAT(warehouse.relations(), ElementsAre("t", "v1", "v2"));
}

TEST_P(AnyDialect, ASwapThatWouldBreakAViewFailsUnlessThatIsRebuiltLater) {
    warehouse.execute("create view reader as select v from t");
    EXPECT_THAT(rebuild("select 9 as id"), HasSubstr("reader"));
    EXPECT_EQ(warehouse.count("reader"), 2);
    EXPECT_EQ(rebuild("select 9 as id", {warehouse.relation("reader")}), "");
    EXPECT_THAT(warehouse.rows("select * from t"), ElementsAre("9"));
}

TEST_P(AnyDialect, ATableBecomesAViewAndBack) {
    warehouse.execute("create view reader as select id from t");
    EXPECT_NE(underLock(dialect.replaceView(live, RelationKind::Table, "select nope from nowhere", {})), "");
    EXPECT_EQ(warehouse.count("reader"), 2);
    EXPECT_EQ(underLock(dialect.replaceView(live, RelationKind::Table, "select 5 as id", {})), "");
    EXPECT_EQ(underLock(dialect.replaceView(live, RelationKind::View, "select 6 as id, 1 as b", {})), "");
    EXPECT_EQ(underLock(dialect.replaceView(live, RelationKind::View, "select 1 as c, 7 as id", {})), "");
    EXPECT_EQ(warehouse.number("select id from reader"), 7);
    run(dialect.createTable(warehouse.relation("built"), "select 8 as id", {}));
    EXPECT_EQ(underLock(dialect.swapTable(live, RelationKind::View, warehouse.relation("built"), {}, {})),
              "");
    EXPECT_EQ(warehouse.number("select id from reader"), 8);
    EXPECT_THAT(warehouse.relations(), ElementsAre("reader", "t"));
}

INSTANTIATE_TEST_SUITE_P(On, AnyDialect, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

class PostgresDialect : public DialectTest {
protected:
    PostgresDialect() : DialectTest(Engine::Postgres) {
        warehouse.execute(fmt::format(
            "create role {0}; create role {1}; grant all on schema public to {0}, {1}", analyst, builder));
    }

    bool maySelect(const std::string& role, std::string_view relation) const {
        return warehouse.number(
            fmt::format("select has_table_privilege('{}', '{}', 'select')", role, relation));
    }

    const std::string analyst = "analyst_" + dialect.home().database;
    const std::string builder = "builder_" + dialect.home().database;
};

TEST_F(PostgresDialect, ASwapKeepsMaterializedViewsGrantsOwnersAndComments) {
    warehouse.execute(fmt::format(R"(
        create table t as select 1 as id, '{{"a": 1}}'::jsonb as j;
        create view v with (security_barrier) as select id, j ? 'a' as has from t;
        create materialized view m as select v.id from v join t using (id);
        create unique index m_id on m (id);
        comment on view v is 'it''s 100%'; comment on column m.id is 'key';
        grant select on t, m to {0}; grant select (id) on v to {0}; alter view v owner to {1};
        grant select on t to {1}; alter default privileges grant select on tables to {0})",
                                  analyst, builder));
    EXPECT_EQ(rebuild(R"(select 2::bigint as id, '{"b": 1}'::jsonb as j)"), "");
    EXPECT_THAT(warehouse.rows("select * from m join v using (id)"), ElementsAre("2|0"));
    EXPECT_TRUE(maySelect(builder, "t") && maySelect(analyst, "m"));
    EXPECT_FALSE(maySelect(analyst, "v"));
    EXPECT_THAT(
        warehouse.rows(fmt::format(
            "select relowner::regrole, reloptions, obj_description(oid), col_description('m'::regclass, 1), "
            "to_regclass('m_id'), has_column_privilege('{}', oid, 'id', 'select') from pg_class where "
            "relname = 'v'",
            analyst)),
        ElementsAre(builder + "|{security_barrier=true}|it's 100%|key|m_id|1"));
}

TEST_F(PostgresDialect, ASwapKeepsAnotherRolesView) {
    warehouse.execute(
        fmt::format("set role {1}; create table t as select 1 as id, 2 as gone; grant select on t to "
                    "{0}; set role {0}; create view theirs as select id from t; set role {1}",
                    analyst, builder));
    EXPECT_EQ(rebuild("select 'x' as added, 5 as id"), "");
    EXPECT_THAT(warehouse.rows("select * from t"), ElementsAre("5|x"));
    EXPECT_THAT(rebuild("select 1 as other"), HasSubstr("theirs"));
    warehouse.execute("reset role");
    EXPECT_EQ(warehouse.number("select id from theirs"), 5);
}

TEST_F(PostgresDialect, TablesThatShareAViewCanBeSwappedAtOnce) {
    warehouse.execute(
        "create table a as select 0 as n; create table b as select 0 as n;"
        "create view both_ as select a.n + b.n as n from a, b; create view above as table both_");
    parallelFor(
        2,
        [&](std::size_t i) {
            const auto session = warehouse.connect();
            const Relation table = warehouse.relation(i == 0 ? "a" : "b");
            const Relation built = warehouse.relation(table.identifier + "_built");
            for (int n = 1; n <= 15; ++n) {
                Statements statements = dialect.transaction(table).begin;
                statements.push_back(
                    dialect.createTable(built, fmt::format("select {} as n", n), {}).front());
                statements.push_back(dialect.swapTable(table, RelationKind::Table, built, {}, {}).front());
                statements.emplace_back("commit");
                for (const std::string& statement : statements) {
                    const SqlResult result = session->execute(statement);
                    ASSERT_TRUE(result) << result.error().message;
                }
            }
        },
        2);
    EXPECT_EQ(warehouse.number("select n from above"), 30);
}

TEST_F(PostgresDialect, GrantsBecomeExactlyThoseGiven) {
    warehouse.execute(fmt::format("create table t (id int); grant select on t to {}, public", analyst));
    run(must(dialect.applyGrants(connection, live, RelationKind::Table, {{"select", {builder}}}, {})));
    EXPECT_TRUE(maySelect(builder, "t"));
    EXPECT_FALSE(maySelect(analyst, "t"));
}

TEST_F(PostgresDialect, ATransactionKeepsOtherToolsFromWritingButNotFromReading) {
    warehouse.execute("create table t (id int)");
    run(dialect.transaction(live).begin);
    const auto other = warehouse.connect();
    must(other->execute("set lock_timeout = 50; select * from t"));
    EXPECT_EQ(other->execute("insert into t values (1)").error().sqlState, "55P03");
}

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
        merge.stageShape = must(dialect.columns(connection, merge.stage, {}));
        merge.tableShape = must(dialect.columns(connection, live, {}));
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

TEST(CompileOnlyDialect, RendersAndRefusesToConnectByName) {
    const auto dialect =
        must(makeDialect({.name = "prod", .type = "databricks", .keys = {{"catalog", "c"}}}));
    EXPECT_EQ(dialect->render({dialect->home().database, "s", "t"}), "`c`.`s`.`t`");
    EXPECT_THAT(dialect->adapterNames(), ElementsAre("databricks", "spark"));
    EXPECT_THAT(dialect->connect(Access::Read, {}).error().message, HasSubstr("its type, databricks"));
}

} // namespace
} // namespace daybook::test
