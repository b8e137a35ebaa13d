#include "base/files.h"
#include "base/secrets.h"
#include "base/time_zone.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::HasSubstr;

std::string inUtc(std::string_view text, std::string_view zone = "UTC") {
    return utcText(must(TimeZone::named(zone)).instant(parseTime(text).value()));
}

TEST(Times, AreReadAsPeopleWriteThem) {
    EXPECT_EQ(inUtc("2024-10-06"), "2024-10-06T00:00:00Z");
    EXPECT_EQ(inUtc("2024-10-06T13"), "2024-10-06T13:00:00Z");
    EXPECT_EQ(inUtc("2024-10-06 23:59:59.9999999"), "2024-10-06T23:59:59Z");
    EXPECT_EQ(inUtc("2024-10-06 09:00+0930"), "2024-10-05T23:30:00Z");
    EXPECT_EQ(inUtc("2024-10-06T09:00:00Z", "Asia/Tokyo"), "2024-10-06T09:00:00Z");
    for (const char* text :
         {"", "2024", "2024-02-30", "2024-10-06 24:00", "06/10/2024", "2024-10-06 10:00 UTC"})
        EXPECT_FALSE(parseTime(text)) << text;
}

TEST(TimeZones, ResolveSkippedAndRepeatedTimes) {
    EXPECT_EQ(inUtc("2024-03-10 02:30", "America/Los_Angeles"), "2024-03-10T10:00:00Z");
    EXPECT_EQ(inUtc("2024-11-03 01:30", "America/Los_Angeles"), "2024-11-03T08:30:00Z");
    EXPECT_EQ(inUtc("2050-07-01", "America/Los_Angeles"), "2050-07-01T07:00:00Z");
    for (const char* name : {"", "JST", "asia/tokyo", "Mars/Olympus"})
        EXPECT_FALSE(TimeZone::named(name)) << name;
}

TEST(Secrets, AreMaskedEvenInALiteral) {
    registerSecret("it's-a-s3cret");
    EXPECT_EQ(maskSecrets("a it's-a-s3cret b 'it''s-a-s3cret'"), "a ***** b '*****'");
    EXPECT_EQ(toText({.message = "no it's-a-s3cret", .file = "f.sql", .span = {2, 3}}),
              "f.sql:2:3: no *****");
}

TEST(Files, LoseTheirByteOrderMark) {
    const Scratch scratch;
    scratch.write("a.sql", "\xEF\xBB\xBFselect '売上'\r\n");
    EXPECT_EQ(scratch.read("a.sql"), "select '売上'\r\n");
}

TEST(Files, AreRefusedWithTheCause) {
    const Scratch scratch;
    scratch.write("a.sql", "select 1\n-- \x94\x84\x8F\xE3\n");
    EXPECT_THAT(toText(readTextFile(scratch.path("a.sql")).error()),
                HasSubstr("a.sql:2:1: the file is not UTF-8"));
    EXPECT_THAT(readTextFile(scratch.path("a.sql"), 4).error().message, HasSubstr("larger than the limit"));
    EXPECT_THAT(readTextFile(scratch.path("none.sql")).error().message, HasSubstr("cannot read"));
}

} // namespace
} // namespace daybook::test
