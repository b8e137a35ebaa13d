#include "dialect_test.h"

namespace daybook::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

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

TEST(CompileOnlyDialect, RendersAndRefusesToConnectByName) {
    const auto dialect =
        must(makeDialect({.name = "prod", .type = "databricks", .keys = {{"catalog", "c"}}}));
    EXPECT_EQ(dialect->render({dialect->home().database, "s", "t"}), "`c`.`s`.`t`");
    EXPECT_THAT(dialect->adapterNames(), ElementsAre("databricks", "spark"));
    EXPECT_THAT(dialect->connect(Access::Read, {}).error().message, HasSubstr("its type, databricks"));
}

} // namespace
} // namespace daybook::test
