#include "project/csv.h"

#include "base/text.h"

#include <gmock/gmock.h>

namespace daybook {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each row as `line:cell|cell`, and then any error.
std::vector<std::string> csvRowsOf(std::string_view text, char delimiter = ',') {
    std::vector<std::string> rows;
    const auto read = readCsv(text, delimiter, "a.csv", [&](std::span<const std::string> cells, int line) {
        rows.push_back(std::to_string(line) + ":" + join(cells, "|"));
        return Result<>();
    });
    if (!read)
        rows.push_back(toText(read.error()));
    return rows;
}

TEST(Csv, ReadsWhatSpreadsheetsWrite) {
    EXPECT_THAT(csvRowsOf("a,b\r\n\r\n\"x,\n\"\"y\"\"\", z \r\n,\r\n5\" nail,末"),
                ElementsAre("1:a|b", "3:x,\n\"y\"| z ", "5:|", "6:5\" nail|末"));
    EXPECT_THAT(csvRowsOf("a\tb\n1\t\n", '\t'), ElementsAre("1:a|b", "2:1|"));
}

TEST(Csv, RefusesARowOfEndlessCells) {
    EXPECT_THAT(csvRowsOf("a\n" + std::string(100'000, ',') + "\nb\n"),
                ElementsAre("1:a", "a.csv:2:1: this row is over the limit of 100,000 cells"));
}

TEST(Csv, AQuoteLeftOpenNeverSwallowsRows) {
    EXPECT_THAT(csvRowsOf("a,b\n1,\"x\n2,y\n"), ElementsAre("1:a|b", HasSubstr("a.csv:2:1: a quote")));
    EXPECT_THAT(csvRowsOf("a,b\n1,\"x\n2,\"y\"\n3,z\n"),
                ElementsAre("1:a|b", HasSubstr("a.csv:2:1: a quote")));
}

} // namespace
} // namespace daybook
