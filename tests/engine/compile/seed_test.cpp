#include "compile/seed.h"

#include "base/text.h"
#include "sample_project.h"

#include <algorithm>

namespace daybook {
namespace {

using test::must;
using testing::HasSubstr;

class Seeds : public test::SampleProject {
protected:
    Seeds() { options.target = "lite"; }

    Result<Seed> read(std::string_view text) {
        write("seeds/s.csv", text);
        return readSeed(manifest(), indexOf("s"));
    }

    std::string shown(std::string_view text) {
        const auto seed = read(text);
        if (!seed)
            return toText(seed.error());
        const auto show = [](const SeedColumn& column) { return column.sql + " " + column.type; };
        return joinMapped(seed->columns, ", ", show) + ": " + join(seed->values, ", ");
    }
};

TEST_F(Seeds, TypesAreInferredAsDbtInfersThem) {
    const auto dialect = manifest().dialect;
    using enum SeedType;
    const std::tuple<const char*, SeedType, const char*> cases[] = {
        {"1\n-007\nNULL\n2.0", Integer, "(1), (-7), (null), (2)"},
        {"1\n.5\n\"$1,200.50\"\n1e3", Number, "(1), (0.5), (1200.5), (1e3)"},
        {"True\n false", Boolean, "(true), (false)"},
        {"2024-10-06\n2024-1-5", Date, "('2024-10-06'), ('2024-01-05')"},
        {"2024-10-06 13:00:00", Timestamp, "('2024-10-06 13:00:00')"},
        {"2024-10-06 13:00:00.5", Text, "('2024-10-06 13:00:00.5')"},
        {"2024-10-06T13:00:00\n2024-10-06T13:00:00.5+09:00", Timestamp,
         "('2024-10-06 13:00:00'), ('2024-10-06 04:00:00.500000')"},
        {"2024-02-30", Text, "('2024-02-30')"},
        {"\"1,5\"", Text, "('1,5')"},
        {"1\nit's; drop --\nyes", Text, "('1'), ('it''s; drop --'), ('yes')"},
    };
    for (const auto& [cells, type, values] : cases)
        EXPECT_EQ(shown(std::string("a\n") + cells), "\"a\" " + dialect->seedType(type) + ": " + values);
}

TEST_F(Seeds, FollowTheirConfigs) {
    settings("seeds: {+column_types: {zip: text, ok: boolean}, +delimiter: ';', +quote_columns: false}");
    EXPECT_EQ(shown("zip;ok\n00123;TRUE\n;false"), "zip text, ok boolean: ('00123', true), (null, false)");
}

TEST_F(Seeds, ASpreadsheetsFileReadsLikeACleanOne) {
    EXPECT_EQ(shown("\xEF\xBB\xBF名前, n ,\r\n\"緑\r\n茶\",1,\r\n,,\r\n\r\n 紅茶\r\n"),
              shown("名前,n\n\"緑\n茶\",1\n 紅茶,\n"));
    EXPECT_EQ(must(read("a,b\n,\n\n1,2\n")).rows, 1);
    EXPECT_EQ(must(read("a,b\n")).rows, 0);
}

TEST_F(Seeds, ABlankRowIsNoRow) {
    for (const char* text : {"a,b\n,1\n,\n\"\", \n3,3\n", "a,b\n,\n,1\n3,3\n,\n", "a,b\n,1\n\n3,3\n,\n,\n"}) {
        EXPECT_THAT(shown(text), testing::EndsWith(": (null, 1), (3, 3)")) << text;
        EXPECT_FALSE(must(read(text)).warning) << text;
    }
    EXPECT_THAT(shown("a,b\n,1\n3,3\n,\n,4\n,\n"), testing::EndsWith(": (null, 1), (3, 3), (null, 4)"));
    EXPECT_THAT(shown("a,b\nnull,\n3,3\n"), testing::EndsWith(": (null, null), (3, 3)"));
}

TEST_F(Seeds, ARowOfNullsCountsStraightAfterARowWithoutAKey) {
    const char* text = "a,b\n,1\n,\n3,3\n";
    EXPECT_THAT(shown(text), testing::EndsWith(": (null, 1), (null, null), (3, 3)"));
    EXPECT_THAT(must(read(text)).warning.value_or(""),
                HasSubstr("seeds/s.csv:3: this row has only separators"));
}

TEST_F(Seeds, AnAmbiguousFileGetsItsCause) {
    const std::pair<const char*, const char*> cases[] = {
        {"a;b\n1;2", "seeds/s.csv:1:1: the seed's separator seems to be \";\""},
        {"\"a\"\t\"b\"\n1\t2", "seems to be \"\\t\""},
        {"a,b\n1,2\n1,2,3", "seeds/s.csv:3:1: this row has 3 cells"},
        {"a,b\n1,\"x\n2,y", "seeds/s.csv:2:1: a quote"},
        {"a,a\n1,2", "two columns are named 'a'"},
        {"a,,c\n1,2,3", "column 2 has no name"},
        {"a\n\x94\x84", "seeds/s.csv:2:1: the file is not UTF-8"},
        {"\n", "the seed is empty"},
    };
    for (const auto& [text, message] : cases)
        EXPECT_THAT(shown(text), HasSubstr(message));
    EXPECT_THAT(shown(std::string_view("a\nx\0y", 5)), HasSubstr("seeds/s.csv:2:1: the file is not UTF-8"));
}

TEST_F(Seeds, ManyRowsAreCutIntoPiecesAndNoneIsLost) {
    std::string text = "n\n";
    for (int i = 0; i < 25'000; ++i)
        text += std::to_string(i) + "\n";
    const Seed seed = must(read(text));
    EXPECT_EQ(seed.values.size(), 3);
    EXPECT_EQ(std::ranges::count(join(seed.values, ""), '('), 25'000);
}

} // namespace
} // namespace daybook
