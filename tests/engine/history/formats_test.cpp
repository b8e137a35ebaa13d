#include "base/files.h"
#include "history/database.h"
#include "history/history.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::ElementsAre;
using testing::Key;

/// A run and then a rebuild of 1 and 2 October, in both of which the second day failed.
class Format1 : public testing::Test {
protected:
    Format1() {
        Database(path).script(must(readTextFile(DAYBOOK_SOURCE_DIR "/tests/engine/history/format_1.sql")));
    }

    History history() const { return must(History::open(path)); }

    const Scratch folder{};
    const std::filesystem::path path = folder.path("history-dev.sqlite");
    const std::string node = "model.shop.sales";
    const Timeline timeline;
    const Batch first = timeline.batchAt(utc("2024-10-01"));
};

TEST_F(Format1, KeepsItsLogs) {
    EXPECT_EQ(must(history().runs()).size(), 2U);
    const RunLog log = must(history().log(1));
    EXPECT_EQ(log.run.info.vars, "{a: 1}");
    EXPECT_EQ(toText(log.jobs.at(0).error.value()), "models/sales.sql: integer overflow");
    EXPECT_EQ(log.jobs.at(0).notes.size(), 2U);
    EXPECT_EQ(log.steps.at(0).batches, BatchSet({first, first}));
    EXPECT_EQ(log.attempts.at(0).inserted, 2);

    std::vector<Purpose> purposes;
    std::ranges::transform(must(history().statements(1)), std::back_inserter(purposes),
                           &StatementRecord::purpose);
    using enum Purpose;
    EXPECT_THAT(purposes,
                ElementsAre(Stage, Check, Begin, Prepare, Prepare, Check, Write, Write, Commit, Cleanup));
}

TEST_F(Format1, KeepsWhatRetryNeeds) {
    const UnfinishedWindow failed = must(history().unfinished()).at(0).failed.at(0);
    EXPECT_EQ(failed.window, timeline.window(first + 1));
    EXPECT_EQ(failed.vars, "{a: 1}");
    EXPECT_THAT(must(history().rebuilds(node)).at(0).done, ElementsAre(Key(first)));
}

TEST_F(Format1, KeepsWhatTheCalendarNeeds) {
    EXPECT_EQ(must(history().batches(node, timeline)).at(first).build.value().inputs, (Tally{2, "n:"}));
    const StoredCounts counts = must(history().counts(node)).value();
    EXPECT_EQ(counts.table, (Tallies{{first, {2, "n:"}}}));
    EXPECT_EQ(counts.eachInput.at(0).name, "raw.t");
    EXPECT_EQ(counts.sightings.at(first).sqlDigest, "4e41929e65dcefbd");
}

} // namespace
} // namespace daybook::test
