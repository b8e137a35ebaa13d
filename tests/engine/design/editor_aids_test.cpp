#include "design/aids/colouring.h"
#include "design/aids/search.h"
#include "design/editing/comments.h"
#include "design/file_kind.h"
#include "design/table_export.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace daybook::design {
namespace {

using test::must;

TEST(FileKinds, IgnoreTheCaseOfTheExtension) {
    EXPECT_EQ(kindOfFile("models/Sales.SQL"), FileKind::Sql);
    EXPECT_EQ(kindOfFile("models.sql/notes"), FileKind::Other);
    EXPECT_EQ(kindOfFile("sql"), FileKind::Other);
}

TEST(Colouring, AnApostropheInAJinjaCommentStartsNoString) {
    const std::string source = "{# don't #} select '{{ var('a') }}' -- it's\nfrom t";
    const auto inks = colourTemplate(source, sql::Flavour::Postgres);
    const auto at = [&](const char* text) { return inks[source.find(text)]; };
    EXPECT_EQ(at("don"), Ink::Comment);
    EXPECT_EQ(at("select"), Ink::Keyword);
    EXPECT_EQ(at("var"), Ink::JinjaMark);
    EXPECT_EQ(at("it's"), Ink::Comment);
    EXPECT_EQ(at("from"), Ink::Keyword);
}

TEST(Comments, SilenceJinjaAndComeOffAgain) {
    const std::string lines = "  select a\r\n\r\n    from {{ ref('t') }}";
    const std::string commented = toggleComment(lines, false);
    EXPECT_EQ(commented, "  -- select a\r\n\r\n  {#   from {{ ref('t') }} #}");
    EXPECT_EQ(toggleComment(commented, false), lines);
    EXPECT_EQ(toggleComment("a: 1", true), "# a: 1");
}

TEST(TableExport, KeepsTextAsTextInASpreadsheet) {
    const QueryResult table{
        .columns = {{"=name"}, {"n"}},
        .rows = {{"=1+1", "-5"}, {" @x", "+1e3"}, {"a;=b", std::nullopt}, {"say \"hi\",\nbye", ""}}};
    EXPECT_EQ(
        toCsv(table),
        "\xEF\xBB\xBF'=name,n\r\n'=1+1,-5\r\n' @x,+1e3\r\n\"a;=b\",\r\n\"say \"\"hi\"\",\nbye\",\"\"\r\n");
    EXPECT_EQ(toTabSeparated({{"-a", "b\tc"}}), "'-a\t\"b\tc\"");
}

TEST(Search, ReadsUnsavedTextAndPassesOverWhatToolsWrite) {
    const test::Scratch folder;
    folder.write("models/a.sql", "select 1\r\n-- 売上 Total\r\n");
    folder.write("models/b.sql", "total");
    for (const char* file : {"target/compiled/a.sql", "reports/node_modules/a.sql", "tools/env/pyvenv.cfg",
                             "tools/env/lib/a.sql"})
        folder.write(file, "total");
    const LoadOptions options{.projectDir = folder.path(), .buffers = {{"models/b.sql", "subtotal"}}};
    EXPECT_EQ(must(searchProject(options, {"total"})).size(), 2);
    const auto words = must(searchProject(options, {.text = "total", .wholeWord = true}));
    ASSERT_EQ(words.size(), 1);
    EXPECT_EQ(words[0].span, (Span{2, 11, 5}));
    EXPECT_FALSE(searchProject(options, {.text = "(", .regex = true}));
}

} // namespace
} // namespace daybook::design
