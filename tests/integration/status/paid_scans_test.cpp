#include "support/project.h"
#include "support/recording.h"
#include "workspace/status.h"

#include <gmock/gmock.h>

namespace daybook {
namespace {

using testing::HasSubstr;

/// Two models on a recorded BigQuery, each with rows for 1 October only.
class PaidScans : public testing::Test {
protected:
    PaidScans() {
        project.now = "2024-10-03 09:00:00";
        project.write(
            "profiles.yml",
            "shop:\n  target: dev\n  outputs:\n    dev: {type: bigquery, method: oauth, project: p, dataset: d}\n");
        project.source("orders", "sold_on");
        for (const char* name : {"sales", "copy"})
            project.model(name, test::microbatchCall("sold_on", "partition_by={'field': 'sold_on'}") +
                                    "select * from {{ source('raw', 'orders') }}");
        recording.answer("is_hidden", {"sold_on|DATE"});
        recording.answer("is_partitioning_column", {"sold_on|DATE|20241001|2|1"});
    }

    void answerForOrders(const std::vector<std::string>& partitions) {
        recording.answer("'orders' and (is_partitioning_column", partitions);
    }

    Calendar count(bool scan = false) {
        Workspace workspace = project.open();
        workspace.connect = recording.connector();
        recording.clear();
        return test::must(countStatus(workspace, {.scan = scan})).calendars.at(0);
    }

    std::int64_t sent(const std::string& text) const {
        return std::ranges::count_if(recording.statements(), [&](const std::string& sql) {
            return sql.find(text) != std::string::npos;
        });
    }

    test::TestWarehouse unused{test::Engine::Sqlite};
    test::TestProject project{unused};
    test::Recording recording;
};

TEST_F(PaidScans, PartitionMetadataServesOnceARelation) {
    answerForOrders({"sold_on|DATE|20241001|2|1", "sold_on|DATE|20241002|5|1"});
    const Calendar calendar = count();
    EXPECT_EQ(batchListText(calendar.gaps(), calendar.timeline), "2024-10-02");
    EXPECT_FALSE(calendar.needsScan);
    EXPECT_EQ(sent("is_partitioning_column"), 3);
    EXPECT_EQ(sent("count(*)"), 0);
}

TEST_F(PaidScans, AnInputWithoutMetadataWaitsForConsent) {
    answerForOrders({});
    recording.answer("count(*)", {"2024-10-01|2", "2024-10-02|5"});
    const Calendar waiting = count();
    EXPECT_TRUE(waiting.needsScan);
    EXPECT_EQ(waiting.cells.at(0).state(), State::Filled);
    EXPECT_THAT(waiting.explain(waiting.range.first + 1), HasSubstr("costs money"));
    EXPECT_EQ(sent("count(*)"), 0);

    const Calendar scanned = count(true);
    EXPECT_EQ(scanned.cells.at(1).state(), State::Missing);
    EXPECT_EQ(sent("count(*)"), 1);

    const Calendar later = count();
    EXPECT_EQ(later.cells.at(1).state(), State::Missing);
    EXPECT_EQ(later.countedAt, scanned.countedAt);
    EXPECT_EQ(sent("count(*)"), 0);
}

} // namespace
} // namespace daybook
