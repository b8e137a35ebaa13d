#include "batch/batch_set.h"
#include "support/must.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using namespace std::chrono_literals;

Timeline in(std::string_view zone, Grain grain) {
    return {grain, must(TimeZone::named(zone))};
}

std::string listed(const Timeline& timeline, BatchRange range) {
    return batchListText(BatchSet(range), timeline);
}

TEST(Timeline, NamesEachGrain) {
    const auto id = [](Grain grain) {
        return Timeline{grain}.id(Timeline{grain}.batchAt(utc("2024-10-06 13:59")));
    };
    EXPECT_EQ(id(Grain::Hour), "2024-10-06T13");
    EXPECT_EQ(id(Grain::Day), "2024-10-06");
    EXPECT_EQ(id(Grain::Month), "2024-10");
    EXPECT_EQ(id(Grain::Year), "2024");
}

TEST(Timeline, LooksBackFromNow) {
    const Timeline days;
    EXPECT_EQ(listed(days, days.recent(utc("2024-10-11 09:00"), 4)), "2024-10-07..2024-10-11");
    EXPECT_EQ(listed(days, days.recent(utc("2024-10-11"), 1)), "2024-10-09..2024-10-10");
}

TEST(Timeline, WidensARangeToWholeBatches) {
    const Timeline days;
    EXPECT_EQ(listed(days, days.covering({utc("2024-10-06 05:00"), utc("2024-10-08")})),
              "2024-10-06..2024-10-07");
}

TEST(Timeline, DaysFollowTheClockChanges) {
    const Timeline days = in("America/Los_Angeles", Grain::Day);
    const auto length = [&](std::string_view id) {
        const Window window = days.window(must(days.parseId(id)));
        return window.end - window.start;
    };
    EXPECT_EQ(length("2024-03-10"), 23h);
    EXPECT_EQ(length("2024-11-03"), 25h);
}

TEST(Timeline, ARepeatedHourCarriesItsOffset) {
    const Timeline hours = in("America/Los_Angeles", Grain::Hour);
    const Batch first = hours.batchAt(utc("2024-11-03 08:00"));
    EXPECT_EQ(hours.id(first), "2024-11-03T01-07:00");
    EXPECT_EQ(hours.id(first + 1), "2024-11-03T01-08:00");
    EXPECT_EQ(hours.batchOfKey("2024-11-03 01:00:00"), first + 1);
    EXPECT_THAT(hours.parseId("2024-11-03T01").error().message, testing::HasSubstr("twice"));
}

TEST(Timeline, WindowsTileAndIdsRoundTripInAwkwardZones) {
    for (const char* zone : {"Asia/Kolkata", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe"})
        for (const Grain grain : {Grain::Hour, Grain::Day, Grain::Month}) {
            const Timeline timeline = in(zone, grain);
            for (const Batch batch :
                 BatchSet(timeline.covering({utc("2018-01-01"), utc("2019-01-01")})).batches()) {
                const Window window = timeline.window(batch);
                ASSERT_EQ(timeline.covering(window), (BatchRange{batch, batch})) << zone;
                ASSERT_EQ(must(timeline.parseId(timeline.id(batch))).first, batch)
                    << zone << timeline.id(batch);
            }
        }
}

TEST(BatchList, JoinsWhatTouches) {
    const Timeline days;
    BatchSet batches = must(parseBatchList("2024-10-11, 2024-10-06,2024-10-09..2024-10-10", days));
    EXPECT_EQ(batchListText(batches, days), "2024-10-06,2024-10-09..2024-10-11");
    batches.remove(must(days.parseId("2024-10-10")));
    EXPECT_EQ(batchListText(batches, days), "2024-10-06,2024-10-09,2024-10-11");
    EXPECT_EQ(must(parseBatchList("2024-02", days)).size(), 29);
}

TEST(BatchList, RefusesWhatIsNoList) {
    for (const char* text :
         {"2024-02-30", "yesterday", "2024-10-06T13", "2024-10-09..2024-10-06", "2024..", "0001..9999"})
        EXPECT_FALSE(parseBatchList(text, Timeline())) << text;
}

} // namespace
} // namespace daybook::test
