#include "shop.h"

#include <QDirIterator>
#include <QScopeGuard>
#include <fmt/format.h>

namespace daybook::test {
namespace {

using UsersText = Shop;
SHOP_SUITE(UsersText, allEngines);

TEST_P(UsersText, ReachesTheServerAsWritten) {
    build("-- don't; really? 😀 {fn now()}\n"
          "select id, ts, /* it's; ? */ 'why? {d ''x''}; -- 売上 😀' as label from $t -- 😀\n"
          "where id <> 31 -- the end?");
    EXPECT_THAT(warehouse.rows("select distinct label from m"), ElementsAre("why? {d 'x'}; -- 売上 😀"));
    EXPECT_EQ(warehouse.count("m"), 9);
}

TEST_P(UsersText, NamesMayBeInAnyScript) {
    sql(fmt::format("alter table t rename column ts to {}", warehouse.dialect()->quote("日時")));
    project.source("t", "日時");
    model("select id, 日時 from $t", "event_time='日時', unique_key='id'", "売上 一覧");
    EXPECT_THAT(project.run(), succeeds());
    EXPECT_THAT(project.run({.fullRefresh = true}), succeeds());
    EXPECT_THAT(project.run(), succeeds());
    EXPECT_EQ(ids("true", warehouse.table("売上 一覧")), allIds);
}

TEST_P(UsersText, LongNamesThatBeginAlikeStayApart) {
    const std::string stem(58, 'n');
    model("select id, ts, 1 as v from $t", "", stem + "_a");
    model("select id, ts, 2 as v from $t", "", stem + "_b");
    EXPECT_THAT(project.run(), succeeds());
    EXPECT_THAT(project.run({.fullRefresh = true}), succeeds());
    EXPECT_EQ(ids("v = 1", stem + "_a"), allIds);
    EXPECT_EQ(ids("v = 2", stem + "_b"), allIds);
}

using UsersTextOnPostgres = Shop;
SHOP_SUITE(UsersTextOnPostgres, std::array{Engine::Postgres});

TEST_P(UsersTextOnPostgres, MayTagItsStringsAsItLikes) {
    build("select id, ts, $my_tag$it's {d ?}$my_tag$ || '?' || $_$ {$_$ as said from $t");
    EXPECT_THAT(warehouse.rows("select distinct said from m"), ElementsAre("it's {d ?}? {"));
}

TEST_P(UsersTextOnPostgres, MayUseTheJsonbOperators) {
    build(R"(select id, ts, $q$ $$ ? $q$ as label from $t
             where '{"a": 1}'::jsonb ? 'a' and '{"a": 1}'::jsonb ?| array['a'] and '[1]'::jsonb @? '$[*] ? (@ > 0)')",
          R"(post_hook="delete from {{ this }} where id = 52 and '[\"x\"]'::jsonb ? 'x'")");
    EXPECT_THAT(warehouse.rows("select label, count(*) from m group by 1"), ElementsAre(" $$ ? |9"));
}

class Secrets : public Shop {
protected:
    /// All that the commands print, and every file that they leave in the project.
    std::string everythingFrom(const std::vector<std::vector<std::string>>& commands) const {
        std::string text;
        for (const auto& command : commands) {
            const CliResult result = project.cli(command);
            text += result.out + result.err;
        }
        const QString root = QString::fromStdString(project.folder().path().string());
        for (QDirIterator files(root, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            if (files.fileName() != "profiles.yml" && file.open(QIODevice::ReadOnly))
                text += file.readAll().toStdString();
        }
        return text;
    }
};

SHOP_SUITE(Secrets, std::array{Engine::Postgres, Engine::MariaDb});

TEST_P(Secrets, ThePasswordIsNeverShownOrStored) {
    const std::string password = warehouse.target().keys.at("password");
    ASSERT_THAT(password, testing::AllOf(HasSubstr(";"), HasSubstr("}"), HasSubstr("%")));
    model("select id, ts, abs(v) as v, '{{ target | string | replace(\"'\", '') }}' as seen from $t");
    poison(31);
    const std::string all = everythingFrom({{"debug"},
                                            {"run", "--dry-run"},
                                            {"compile"},
                                            {"run", "--output", "json"},
                                            {"history", "1"},
                                            {"status"}});
    EXPECT_EQ(warehouse.count("m"), 8);
    EXPECT_EQ(all.find(password), std::string::npos);
}

TEST_P(Secrets, NorIsASecretVariable) {
    const std::string secret = "correct-horse-battery";
    qputenv("DBT_ENV_SECRET_WORD", secret.c_str());
    const auto unset = qScopeGuard([] { qunsetenv("DBT_ENV_SECRET_WORD"); });
    project.vars = fmt::format("{{word: {}}}", secret);
    model("{{ log(var('word'), info=true) }} select id, ts, `{{ var('word') }}` as v from $t");
    const std::string all = everythingFrom({{"run", "--dry-run"},
                                            {"run"},
                                            {"run", "--output", "json"},
                                            {"history"},
                                            {"history", "1"},
                                            {"history", "1", "--output", "json"}});
    EXPECT_THAT(all, HasSubstr("*****"));
    EXPECT_EQ(all.find(secret), std::string::npos);
}

} // namespace
} // namespace daybook::test
