#include "base/text.h"
#include "shop.h"
#include "support/server_process.h"

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class BadInput : public testing::Test, protected SalesShop {
protected:
    /// The command gives one error, which has each of the parts, and changes nothing in the warehouse.
    void expectRefusal(int code, const Words& arguments, const Words& parts) const {
        const CliResult result = expectExit(code, arguments);
        for (const std::string& part : parts)
            EXPECT_THAT(result.err, HasSubstr(part));
        EXPECT_EQ(split(result.err, parts.front()).size(), 2U) << result;
        EXPECT_THAT(warehouse.relations(), ElementsAre("till"));
    }

    void usePostgres(const std::string& moreKeys) const {
        project.write(
            "profiles.yml",
            "shop:\n  target: dev\n  outputs:\n    dev: {type: postgres, host: 127.0.0.1, user: ann, "
            "dbname: shop, schema: public, " +
                moreKeys + "}\n");
    }
};

TEST_F(BadInput, AWrongOrMissingConfig) {
    project.model("sales",
                  replaceAll(microbatch, "'day'", "'week'") + "select * from {{ ref('stg_sales') }}");
    expectRefusal(1, {"run", "-s", "sales"}, {"models/sales.sql:1", "batch_size", "month"});
    project.model("sales",
                  replaceAll(microbatch, "begin='2024-10-01',", "") + "select * from {{ ref('stg_sales') }}");
    expectRefusal(1, {"run", "-s", "sales"}, {"models/sales.sql", "begin"});
    expectRefusal(1, {"status"}, {"models/sales.sql", "begin"});
}

TEST_F(BadInput, AnUnknownCommand) {
    expectRefusal(2, {"snapshot", "-s", "sales"}, {"'snapshot' is not a command"});
}

TEST_F(BadInput, AnUnknownRef) {
    project.model("report", "select *\nfrom {{ ref('sails') }}");
    expectRefusal(1, {"run", "-s", "report"}, {"models/report.sql:2:", "sails"});
    expectRefusal(2, {"parse"}, {"models/report.sql:2:", "sails"});
}

TEST_F(BadInput, ACycle) {
    project.model("hen", "select * from {{ ref('egg') }}");
    project.model("egg", "select * from {{ ref('hen') }}");
    expectRefusal(1, {"run", "-s", "hen"}, {"models/hen.sql", "egg"});
}

TEST_F(BadInput, BrokenJinja) {
    project.model("report", "select 1\n{% if true %}");
    expectRefusal(1, {"run", "-s", "report"}, {"models/report.sql:2:4", "{% endif %}"});
}

TEST_F(BadInput, BrokenYaml) {
    project.write("models/more.yml", "models:\n  - name: [sales\n");
    expectRefusal(2, {"parse"}, {"models/more.yml:"});
    project.write("dbt_project.yml", "name: shop\n profile: shop\n");
    expectRefusal(2, {"run"}, {"dbt_project.yml:2"});
    EXPECT_EQ(json({"run"}, 2)["error"]["line"], 2);
}

TEST_F(BadInput, AMissingDriver) {
    usePostgres(fmt::format("port: {}, odbc_driver: No Such Driver", freeLoopbackPort()));
    expectRefusal(2, {"run"}, {"error:", "No Such Driver", "odbc"});
}

TEST_F(BadInput, AnUnreachableServer) {
    const std::string port = std::to_string(freeLoopbackPort());
    usePostgres("port: " + port);
    expectRefusal(2, {"run"}, {"error:", "127.0.0.1", port});
    expectRefusal(2, {"status"}, {"error:", port});
    expectExit(1, {"debug"});
    EXPECT_THAT(expectExit(0, {"compile"}).err, HasSubstr("first build"));
}

TEST_F(BadInput, WrongFlags) {
    expectRefusal(2, {"run", "--event-time-start", "2024-10-07", "--event-time-end", "2024-10-07"},
                  {"error:", "not before"});
    expectRefusal(2, {"compile", "--event-time-start", "2024-10-07"}, {"error:", "--event-time-end"});
    expectRefusal(2, {"backfill", "-s", "sales", "--batches", "2024-13-01"}, {"error:", "2024-13-01"});
    expectRefusal(2, {"backfill"}, {"error:", "--missing"});
    expectRefusal(2, {"run", "--vars", "{a: ["}, {"error:", "--vars"});
    expectRefusal(2, {"run", "-t", "prod"}, {"error:", "prod", "dev"});
    expectRefusal(2, {"run", "--project-dir", "nowhere"}, {"error:", "dbt_project.yml"});
    expectRefusal(2, {"run", "--dryrun"}, {"error:", "--dryrun", "run --help"});
    project.now = "yesterday";
    expectRefusal(2, {"run"}, {"error:", "--now 'yesterday"});
}

} // namespace
} // namespace daybook::test
