#include "base/parallel.h"
#include "dialect_test.h"

namespace daybook::test {
namespace {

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

} // namespace
} // namespace daybook::test
