#include "base/text.h"
#include "compile/compiler.h"
#include "support/project.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::ElementsAre;

/// Daybook's `dbt.*` macros give the same values on each warehouse.
class Macros : public testing::TestWithParam<Engine> {
protected:
    Macros() : warehouse(GetParam()), project(warehouse) { project.model("probe", "select 1"); }

    std::vector<std::string> rowsOf(const std::string& select) {
        if (!m_workspace.manifest)
            m_workspace = project.open();
        const Manifest& manifest = *m_workspace.manifest;
        const CompileRequest request{.connection = &warehouse.connection(),
                                     .catalog = m_workspace.catalog.get()};
        return warehouse.rows(
            must(renderTemplate(manifest, *manifest.find("model.shop.probe"), select, request)).sql);
    }

    /// In the call, `at('2024-10-06 13:00')` is a timestamp and `on('2024-10-06')` a date.
    std::string valueOf(const std::string& call) {
        return rowsOf("{% macro at(t) %}{{ dbt.cast(dbt.string_literal(t), 'timestamp') }}{% endmacro %}"
                      "{% macro on(d) %}{{ dbt.cast(dbt.string_literal(d), 'date') }}{% endmacro %}"
                      "select {{ " +
                      call + " }}")
            .at(0);
    }

    void expectValues(std::initializer_list<std::pair<std::string, std::string>> cases) {
        for (const auto& [call, expected] : cases)
            EXPECT_EQ(valueOf(call), expected) << call;
    }

    void expectTimes(std::initializer_list<std::pair<std::string, std::string>> cases) {
        for (const auto& [call, expected] : cases)
            EXPECT_EQ(timeText(parseTime(valueOf(call)).value().wall), timeText(parseTime(expected)->wall))
                << call;
    }

    TestWarehouse warehouse;
    TestProject project;

private:
    Workspace m_workspace;
};

TEST_P(Macros, WorkOnText) {
    expectValues({
        {R"(dbt.concat(["'a'", "'é'"]))", "aé"},
        {R"(dbt.hash(12))", "c20ad4d76fe97759aa27a0c99bff6710"},
        {R"(dbt.length("'日本'"))", "2"},
        {R"(dbt.position("'c'", "'abc'"))", "3"},
        {R"(dbt.replace("'aba'", "'a'", "'x'"))", "xbx"},
        {R"(dbt.right("'abc'", 2))", "bc"},
        {R"(dbt.right("'abc'", 0))", ""},
        {R"(dbt.right("'abc'", 9))", "abc"},
        {R"(dbt.split_part("'a|\"b\"|c'", "'|'", 2))", "\"b\""},
        {R"(dbt.split_part("'a|b|c'", "'|'", -1))", "c"},
        {R"(dbt.split_part("'a|b|c'", "'|'", -3))", "a"},
        {R"(dbt.split_part("'a|b|c'", "'|'", 4))", ""},
        {R"(dbt.split_part("null", "'|'", 1))", "NULL"},
        {R"(dbt.string_literal(dbt.escape_single_quotes("it's")))", "it's"},
        {R"(dbt.cast_bool_to_text('1 = 1'))", "true"},
        {R"(dbt.cast_bool_to_text('1 = null'))", "NULL"},
        {R"(dbt.safe_cast("'12'", dbt.type_int()) ~ ' + 1')", "13"},
        {R"(dbt.equals('null', 'null'))", "1"},
        {R"(dbt.equals('1', 'null'))", "0"},
    });
}

TEST_P(Macros, MoveAndTruncateTimes) {
    expectTimes({
        {"dbt.date(2024, 2, 29)", "2024-02-29"},
        {"dbt.dateadd('day', -7, on('2024-03-05'))", "2024-02-27"},
        {"dbt.dateadd('hour', '1 + 1', at('2024-03-05 23:30:00'))", "2024-03-06 01:30"},
        {"dbt.dateadd('month', 1, at('2024-01-31 08:00:00'))", "2024-02-29 08:00"},
        {"dbt.dateadd('quarter', -1, on('2024-05-31'))", "2024-02-29"},
        {"dbt.dateadd('year', 1, on('2024-02-29'))", "2025-02-28"},
        {"dbt.date_trunc('hour', at('2024-10-06 13:45:10'))", "2024-10-06 13:00"},
        {"dbt.date_trunc('day', at('2024-10-06 13:45:10'))", "2024-10-06"},
        {"dbt.date_trunc('week', at('2024-10-06 13:45:10'))", "2024-09-30"},
        {"dbt.date_trunc('week', on('2024-10-07'))", "2024-10-07"},
        {"dbt.date_trunc('quarter', on('2024-12-31'))", "2024-10-01"},
        {"dbt.date_trunc('year', on('2024-12-31'))", "2024-01-01"},
        {"dbt.last_day(on('2024-02-10'), 'month')", "2024-02-29"},
        {"dbt.last_day(on('2024-02-10'), 'quarter')", "2024-03-31"},
    });
    EXPECT_TRUE(parseTime(valueOf("dbt.current_timestamp()")));
    EXPECT_EQ(valueOf("dbt.dateadd('day', 1, on('2024-03-05')) ~ ' = ' ~ on('2024-03-06')"), "1");
}

TEST_P(Macros, CountTheBoundariesBetweenTimes) {
    const std::string pair = "dbt.datediff(at('2023-12-31 23:59:59'), at('2024-01-01 00:00:00'), ";
    for (const char* part : {"year", "quarter", "month", "day", "hour", "minute", "second"})
        EXPECT_EQ(valueOf(pair + "'" + part + "')"), "1") << part;
    expectValues({
        {pair + "'millisecond')", "1000"},
        {pair + "'week')", "0"},
        {"dbt.datediff(on('2024-10-05'), on('2024-10-06'), 'week')", "1"},
        {"dbt.datediff(on('2024-03-31'), on('2023-01-01'), 'quarter')", "-4"},
        {"dbt.datediff(on('1969-12-31'), at('1970-01-02 23:00:00'), 'day')", "2"},
    });
}

TEST_P(Macros, DivideAsTheyDoUnderDbt) {
    const std::string days = valueOf("dbt.datediff(on('2024-01-01'), on('2024-01-04'), 'day') ~ ' / 2'");
    const std::string months = valueOf("dbt.datediff(on('2024-01-01'), on('2024-04-01'), 'month') ~ ' / 2'");
    EXPECT_EQ(std::stod(days), GetParam() == Engine::MariaDb ? 1.5 : 1);
    EXPECT_EQ(std::stod(months), GetParam() == Engine::Sqlite ? 1 : 1.5);
}

TEST_P(Macros, MakeSeriesAndAggregates) {
    EXPECT_THAT(rowsOf("{{ dbt.generate_series(5) }}"), ElementsAre("1", "2", "3", "4", "5"));
    EXPECT_THAT(
        rowsOf(
            "select {{ dbt.cast('date_month', 'date') }} from ({{ dbt.date_spine('month', dbt.date(2024, 11, 1), "
            "dbt.date(2025, 2, 1)) }}) as months order by 1"),
        ElementsAre("2024-11-01", "2024-12-01", "2025-01-01"));
    EXPECT_THAT(
        rowsOf("select {{ dbt.bool_or('n > 1') }}, {{ dbt.any_value('s') }}, {{ dbt.listagg('s', \"'-'\") }} "
               "from (select 1 as n, 'x' as s union all select 2, 'x') as two"),
        ElementsAre("1|x|x-x"));
    EXPECT_THAT(rowsOf("select 1 union select 2 {{ dbt.except() }} select 2"), ElementsAre("1"));
    std::string array =
        valueOf("dbt.array_concat(dbt.array_append(dbt.array_construct(), 1), dbt.array_construct([2, 3]))");
    std::erase_if(array, [](char c) { return c < '0' || c > '9'; });
    EXPECT_EQ(array, "123");
}

TEST_P(Macros, GenericTestsCountTheirFailures) {
    project.model(
        "things",
        "select 1 as id, 'a' as kind, 1 as parent union all select 1, 'b', 7 union all select null, 'z', null "
        "union all select null, null, 8");
    project.write("models/things.yml", R"yaml(
models:
  - name: things
    columns:
      - {name: id, data_tests: [unique, not_null]}
      - {name: kind, data_tests: [{accepted_values: {values: [a, b]}}]}
      - {name: parent, data_tests: [{relationships: {to: "ref('things')", field: id}}, unique]}
)yaml");
    project.run();
    std::vector<std::string> failures;
    for (const JobFinished& job : project.run({.command = Command::Test}).jobs)
        failures.push_back(job.name.substr(0, job.name.find("_things")) + "=" +
                           std::to_string(job.rows.value_or(-1)));
    EXPECT_THAT(failures, testing::UnorderedElementsAre("unique=1", "not_null=2", "accepted_values=1",
                                                        "relationships=2", "unique=0"));
}

INSTANTIATE_TEST_SUITE_P(On, Macros, testing::ValuesIn(allEngines), testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
