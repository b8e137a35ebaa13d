#include "base/text.h"
#include "support/server_process.h"

#include <QTcpServer>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <future>

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Runs the work, and asks it to stop once it has had time to block.
template <class Work>
auto stoppedSoon(Work work) {
    std::stop_source source;
    auto outcome = std::async(std::launch::async, work, source.get_token());
    EXPECT_EQ(outcome.wait_for(std::chrono::milliseconds(200)), std::future_status::timeout);
    source.request_stop();
    return outcome.get();
}

class Session : public testing::TestWithParam<Engine> {
protected:
    TestWarehouse warehouse{GetParam()};
    Connection& connection = warehouse.connection();
};

TEST_P(Session, SendsTextAsItWasWritten) {
    EXPECT_THAT(
        warehouse.rows("-- don't? {fn now()}; 😀\nselect '{\"k\":1};?', '売上😀' /* it's; ? */ -- end"),
        ElementsAre("{\"k\":1};?|売上😀"));
}

TEST_P(Session, KeepsLiteralsExact) {
    for (const std::string text :
         {"it's", "a\\", "\\'; drop table t; --", "two\r\nlines", "{d '2024-01-01'}?", ""})
        EXPECT_THAT(warehouse.rows("select " + warehouse.dialect()->literal(text)), ElementsAre(text));
}

TEST_P(Session, ReadsLongValuesAndEveryDigit) {
    std::string text;
    for (int i = 0; i < 40000; ++i)
        text += "売a";
    EXPECT_TRUE(warehouse.rows("select '" + text + "'").at(0) == text);
    EXPECT_THAT(warehouse.rows("select 9007199254740993, 0.30000000000000004, null"),
                ElementsAre("9007199254740993|0.30000000000000004|NULL"));
}

TEST_P(Session, TellsKindsOfValues) {
    warehouse.execute(
        "create table t (i integer, n decimal(5,2), d date, s " + warehouse.timestampType() +
        ", x text); insert into t values (1, 1.25, '2024-10-06', '2024-10-06 01:02:03.456789', 'x')");
    const QueryResult result = must(connection.execute("select * from t"));
    std::vector<ValueKind> kinds(result.columns.size());
    std::ranges::transform(result.columns, kinds.begin(), &ResultColumn::kind);
    EXPECT_THAT(kinds, ElementsAre(ValueKind::Integer, ValueKind::Decimal, ValueKind::Date,
                                   ValueKind::Timestamp, ValueKind::Text));
    EXPECT_THAT(result.rows.at(0), ElementsAre("1", "1.25", "2024-10-06", "2024-10-06 01:02:03.456789", "x"));
}

TEST_P(Session, CountsRowsAndLimitsThem) {
    warehouse.execute("create table t (a integer)");
    EXPECT_EQ(must(connection.execute("insert into t values (1), (2), (3)")).rowsAffected, 3);
    EXPECT_EQ(must(connection.execute("delete from t where a = 9")).rowsAffected, 0);
    EXPECT_TRUE(must(connection.execute("select a from t", {}, 2)).truncated);
    EXPECT_FALSE(must(connection.execute("select a from t", {}, 3)).truncated);
}

TEST_P(Session, RunsSeveralStatementsAndReportsALaterFailure) {
    warehouse.execute("create table t (a integer)");
    EXPECT_THAT(warehouse.rows("delete from t; insert into t values (7); select a from t; -- done"),
                ElementsAre("7"));
    EXPECT_FALSE(connection.execute("delete from t where a = 9; select nothing_here from t"));
    EXPECT_EQ(warehouse.count("t"), 1);
}

TEST_P(Session, RefusesTextThatANulWouldCutShort) {
    using namespace std::string_view_literals;
    warehouse.execute("create table t (a integer); insert into t values (1)");
    EXPECT_FALSE(connection.execute("delete from t\0 where a = 2"sv));
    EXPECT_EQ(warehouse.count("t"), 1);
}

TEST_P(Session, AReaderCannotWrite) {
    warehouse.execute("create table t (a integer)");
    const auto reader = warehouse.connect(Access::Read);
    EXPECT_FALSE(reader->execute("insert into t values (1)"));
    EXPECT_FALSE(reader->execute("drop table t"));
    EXPECT_EQ(warehouse.count("t"), 0);
}

TEST_P(Session, ClosingRollsBackAndFreesTheLock) {
    warehouse.execute("create table t (a integer)");
    const Transaction transaction = warehouse.dialect()->transaction(warehouse.relation("t"));
    for (int i = 0; i < 2; ++i) {
        const auto writer = warehouse.connect();
        for (const std::string& statement : transaction.begin)
            must(writer->execute(statement));
        must(writer->execute("insert into t values (1)"));
    }
    EXPECT_EQ(warehouse.count("t"), 0);
}

TEST_P(Session, StopEndsAStatement) {
    const std::map<Engine, std::string> endless{
        {Engine::Sqlite,
         "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"},
        {Engine::Postgres, "select pg_sleep(600)"},
        {Engine::MariaDb, "select sleep(600)"}};
    const SqlResult result =
        stoppedSoon([&](std::stop_token stop) { return connection.execute(endless.at(GetParam()), stop); });
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().kind, SqlError::Kind::Cancelled);
}

TEST_P(Session, StopEndsTheWaitForAnotherWriter) {
    const Transaction transaction = warehouse.dialect()->transaction(warehouse.relation("not_made_yet"));
    for (const std::string& statement : transaction.begin)
        warehouse.execute(statement);
    const auto second = warehouse.connect();
    const SqlResult result = stoppedSoon([&](std::stop_token stop) -> SqlResult {
        for (const std::string& statement : transaction.begin)
            TRY(second->execute(statement, stop));
        return {};
    });
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().kind, SqlError::Kind::Cancelled);
}

INSTANTIATE_TEST_SUITE_P(On, Session, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

class ServerSession : public Session {
protected:
    Result<std::unique_ptr<Connection>> connectWith(const std::string& key, const std::string& value,
                                                    std::stop_token stop = {}) const {
        Target target = warehouse.target();
        target.keys[key] = value;
        return must(makeDialect(target))->connect(Access::Read, std::move(stop));
    }
};

TEST_P(ServerSession, TellsALostConnectionFromAWrongStatement) {
    const auto session = warehouse.connect();
    EXPECT_EQ(session->execute("select nothing_here").error().kind, SqlError::Kind::Other);
    warehouse.dropOtherSessions();
    SqlResult result;
    while (result)
        result = session->execute("select 1");
    EXPECT_EQ(result.error().kind, SqlError::Kind::ConnectionLost) << result.error().message;
    EXPECT_EQ(session->execute("select 1").error().kind, SqlError::Kind::ConnectionLost);
}

TEST_P(ServerSession, ADeadlockIsTransient) {
    warehouse.execute(
        "create table t (a integer primary key, b integer); insert into t values (1, 0), (2, 0)");
    std::array sessions{warehouse.connect(), warehouse.connect()};
    const auto update = [&](int session, int row) {
        const SqlResult result =
            sessions[session]->execute(fmt::format("update t set b = 1 where a = {}", row));
        return result ? std::nullopt : std::optional(result.error().kind);
    };
    for (int i = 0; i < 2; ++i) {
        must(sessions[i]->execute("begin"));
        update(i, i + 1);
    }
    auto first = std::async(std::launch::async, update, 0, 2);
    const auto second = update(1, 1);
    EXPECT_THAT((std::array{first.get(), second}),
                testing::UnorderedElementsAre(std::nullopt, SqlError::Kind::Transient));
}

TEST_P(ServerSession, AFailedSignInNamesTheTargetAndNoSecret) {
    const auto refused = connectWith("password", "wrong;horse}");
    ASSERT_FALSE(refused);
    EXPECT_THAT(toText(refused.error()), HasSubstr("cannot connect to target 'dev'"));
    EXPECT_THAT(refused.error().message, Not(HasSubstr("horse")));
}

TEST_P(ServerSession, AnErrorMasksSecrets) {
    const SqlResult result = connection.execute("select " + warehouse.dialect()->quote(serverPassword));
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, testing::AllOf(HasSubstr("*****"), Not(HasSubstr("c%41"))));
}

TEST_P(ServerSession, AMissingDriverSaysWhatToInstall) {
    const auto refused = connectWith("odbc_driver", "No Such Driver");
    ASSERT_FALSE(refused);
    EXPECT_THAT(toText(refused.error()), HasSubstr("sudo apt install odbc-"));
}

TEST_P(ServerSession, StopEndsTheWaitForASilentServer) {
    QTcpServer silent;
    ASSERT_TRUE(silent.listen(QHostAddress::LocalHost));
    const auto result = stoppedSoon(
        [&](std::stop_token stop) { return connectWith("port", std::to_string(silent.serverPort()), stop); });
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, HasSubstr("stopped"));
}

INSTANTIATE_TEST_SUITE_P(On, ServerSession, testing::Values(Engine::Postgres, Engine::MariaDb),
                         testing::PrintToStringParamName());

TEST(PostgresSession, QuestionMarkOperatorsWorkInAnyStatement) {
    const TestWarehouse warehouse(Engine::Postgres);
    const std::string select = R"(select j ? 'a', j?|array['x','a'], j ?& array['x'], j @? '$.a ? (@ > 0)',
        E'\'?', $q$?{$q$, "a?$b$" /* /* ? */ ' */ from (select '{"a":1}'::jsonb as j, 5 as "a?$b$") t)";
    EXPECT_THAT(warehouse.rows(select), ElementsAre("1|1|0|1|'?|?{|5"));
    warehouse.execute(R"(create view v as select '{"a":1}'::jsonb ? 'a' as has; create table t as table v)");
    EXPECT_THAT(warehouse.rows("select has from t"), ElementsAre("1"));
    EXPECT_FALSE(warehouse.connection().execute("select {fn now()}"));
}

TEST(PostgresSession, AnErrorNamesItsLine) {
    const TestWarehouse warehouse(Engine::Postgres);
    EXPECT_EQ(
        warehouse.connection().execute("select '{}'::jsonb ? '売上',\n  1,\n  nope + 1\n").error().message,
        "column \"nope\" does not exist\nLINE 3: nope + 1");
}

TEST(PostgresSession, ATransactionWithAFailureCannotCommit) {
    const TestWarehouse warehouse(Engine::Postgres);
    warehouse.execute("create table t as select 1 as a");
    warehouse.execute("begin");
    warehouse.execute("delete from t");
    EXPECT_FALSE(warehouse.connection().execute("select 1 / 0"));
    warehouse.execute("commit");
    EXPECT_EQ(warehouse.count("t"), 1);
}

TEST(PostgresSession, AwkwardNamesAndOtherEncodingsConnect) {
    const TestWarehouse warehouse(Engine::Postgres);
    warehouse.execute(R"(create database "a;b}'c" encoding 'EUC_JP' locale 'C' template template0)");
    Target target = warehouse.target();
    target.keys["dbname"] = "a;b}'c";
    const auto session = must(must(makeDialect(target))->connect(Access::Read, {}));
    EXPECT_THAT(must(session->execute("select current_database(), '売上', length('売上')")).rows.at(0),
                ElementsAre("a;b}'c", "売上", "2"));
}

TEST(PostgresSession, TlsFollowsTheProfile) {
    const TestWarehouse warehouse(Engine::Postgres);
    Target target = warehouse.target();
    target.keys["sslmode"] = "require";
    const auto refused = must(makeDialect(target))->connect(Access::Read, {});
    ASSERT_FALSE(refused);
    EXPECT_THAT(refused.error().message, HasSubstr("SSL was required"));
}

TEST(SqliteSession, ReadingCreatesNoFileAndOtherFilesAreRefused) {
    const Scratch folder;
    const auto dialect =
        must(makeDialect({.type = "sqlite", .keys = {{"path", "売上; a.db"}}, .projectDir = folder.path()}));
    must(must(dialect->connect(Access::Read, {}))->execute("select * from sqlite_master"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    folder.write("売上; a.db", std::string(200, 'x'));
    EXPECT_THAT(dialect->connect(Access::Write, {}).error().message, HasSubstr("not a database"));
}

TEST(SqliteSession, AMistypedQuotedColumnIsAnError) {
    EXPECT_FALSE(TestWarehouse(Engine::Sqlite).connection().execute("select \"typo\""));
}

} // namespace
} // namespace daybook::test
