#include "sql/scanner.h"

#include <gmock/gmock.h>

namespace daybook::sql {
namespace {

using testing::ElementsAre;
using enum Flavour;

std::vector<std::string_view> texts(std::string_view sql, Flavour flavour) {
    std::vector<std::string_view> found;
    for (const Token& token : codeTokens(sql, flavour))
        found.push_back(token.text);
    return found;
}

TEST(Scanner, KnowsPostgresQuotesAndNestedComments) {
    EXPECT_THAT(texts(R"(E'a\'?' 'b\' $x$ $$ ; $x$ /* /* */ ? */ "a""b" a$b $1)", Postgres),
                ElementsAre(R"(E'a\'?')", R"('b\')", "$x$ $$ ; $x$", R"("a""b")", "a$b", "$", "1"));
}

TEST(Scanner, KnowsEachOtherFlavour) {
    EXPECT_THAT(texts("[a b] `c` /* /* */ 売上", Sqlite), ElementsAre("[a b]", "`c`", "売上"));
    EXPECT_THAT(texts("'a\\'b' 1--1 # it's\n-- x", MySql), ElementsAre("'a\\'b'", "1", "-", "-", "1"));
    EXPECT_THAT(texts("$$it's$$ // it's", Snowflake), ElementsAre("$$it's$$"));
    EXPECT_THAT(texts("'''it's''' `a.b` # it's", BigQuery), ElementsAre("'''it's'''", "`a.b`"));
}

TEST(Scanner, AnOpenQuoteRunsToTheEnd) {
    EXPECT_THAT(texts("a 'b; c\\", MySql), ElementsAre("a", "'b; c\\"));
    EXPECT_THAT(texts("a /* b", Postgres), ElementsAre("a"));
}

TEST(Scanner, UnquotesNames) {
    const auto tokens = codeTokens(R"("a""b" [c d] `e` F)", Sqlite);
    std::vector<std::string> names;
    std::ranges::transform(tokens, std::back_inserter(names), unquoted);
    EXPECT_THAT(names, ElementsAre("a\"b", "c d", "e", "F"));
}

TEST(Scanner, CommentsAndWhiteSpaceDoNotCount) {
    EXPECT_EQ(normalised("select a,b -- why\r\nfrom t;\n", Postgres),
              normalised("select a , b from/**/t", Postgres));
    EXPECT_NE(normalised("select 'a  b'", Postgres), normalised("select 'a b'", Postgres));
}

TEST(Scanner, StripsWhatFollowsTheLastToken) {
    EXPECT_EQ(withoutTerminator("-- top\nselect ';' ; -- done;\n;", Postgres), "-- top\nselect ';'");
    EXPECT_EQ(withoutTerminator("-- nothing", Postgres), "");
}

TEST(Scanner, SplitsStatementsButNotBodies) {
    EXPECT_THAT(splitStatements("begin; select ';' ;; -- a;\n commit", Postgres),
                ElementsAre("begin", "select ';'", "commit"));
    EXPECT_THAT(splitStatements(
                    "create trigger g after insert on t begin select case 1 when 1 then 2 end; end; select 1",
                    Sqlite),
                ElementsAre(testing::EndsWith("end; end"), "select 1"));
    EXPECT_THAT(splitStatements("begin not atomic if a then select 1; end if; end; select 2", MySql),
                ElementsAre(testing::EndsWith("end if; end"), "select 2"));
}

TEST(Scanner, TellsQueriesFromWrites) {
    for (const char* sql : {"select 'delete' from t", "(select 1)",
                            "with a as (select t.update from t) table a", "show time zone", "-- nothing"})
        EXPECT_TRUE(onlyReads(sql, Postgres)) << sql;
    for (const char* sql : {"select 1; drop table t", "with a as (delete from t returning *) select * from a",
                            "select * into u from t", "select nextval('s')",
                            "explain analyze insert into t values (1)", "call p()"})
        EXPECT_FALSE(onlyReads(sql, Postgres)) << sql;
}

} // namespace
} // namespace daybook::sql
