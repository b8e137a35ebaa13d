#include "support/server_process.h"
#include "workspace/debug.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Debug, ListsDriversAndConnectsWithoutShowingASecret) {
    const DebugReport report = debugTarget(TestWarehouse(Engine::Postgres).target());
    EXPECT_TRUE(report.passed());
    EXPECT_THAT(report.drivers, testing::Contains("PostgreSQL Unicode"));
    EXPECT_THAT(toText(report),
                testing::AllOf(HasSubstr("Connection: [OK] PostgreSQL "), HasSubstr("password: *****"),
                               Not(HasSubstr(std::string(serverPassword)))));
}

TEST(Debug, SaysWhatToInstall) {
    const DebugReport report =
        debugTarget({.name = "dev", .type = "postgres", .keys = {{"odbc_driver", "No Such Driver"}}});
    EXPECT_FALSE(report.passed());
    EXPECT_THAT(toText(report), HasSubstr("apt install odbc-postgresql"));
    EXPECT_THAT(toText(report), Not(HasSubstr("[OK]")));
}

TEST(Debug, WarnsOfASqliteFileThatIsNotThereAndDoesNotMakeIt) {
    const Scratch folder;
    const DebugReport report =
        debugTarget({.type = "sqlite", .keys = {{"path", "typo.db"}}, .projectDir = folder.path()});
    EXPECT_THAT(toText(report), HasSubstr("typo.db does not exist"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Debug, NamesATypeThatItCannotReach) {
    EXPECT_THAT(toText(debugTarget({.name = "dev", .type = "trino"})), HasSubstr("its type, trino"));
}

} // namespace
} // namespace daybook::test
