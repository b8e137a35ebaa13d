#include "coverage/calendar.h"
#include "coverage/counting.h"

#include <gmock/gmock.h>

namespace daybook {
namespace {

const Instant monday{std::chrono::days(4)};
const Instant tuesday{std::chrono::days(5)};

Tally tally(std::int64_t rows, const std::string& signature = "n:") {
    return {rows, rows > 0 ? signature : ""};
}

Baseline builtFrom(std::optional<Tally> inputs, const std::string& sql = "today") {
    return {std::move(inputs), sql, monday, true};
}

Baseline firstSeen(const Tally& inputs) {
    return {inputs, "today", monday, false};
}

struct StateCase {
    std::string name;
    BatchFacts facts;
    State state;
    Reason reason;
};

std::ostream& operator<<(std::ostream& stream, const StateCase& example) {
    return stream << example.name;
}

std::vector<StateCase> stateCases() {
    using enum State;
    using enum Reason;
    return {
        {"NeverCounted", {}, Unknown, NotCounted},
        {"NoDatedInput", {.rows = 0, .hasDatedInputs = false}, Unknown, NoDatedInputs},
        {"InputsAwaitAScan", {.rows = 0}, Unknown, InputsNotCounted},
        {"RowsAlone", {.rows = 2}, Filled, HasRows},
        {"AnAggregate", {.rows = 1, .inputs = tally(50), .baseline = builtFrom(tally(50))}, Filled, HasRows},
        {"AQuietDay", {.rows = 0, .inputs = tally(0)}, Empty, NoInputRows},
        {"NeverRun", {.rows = 0, .inputs = tally(2)}, Missing, NoRows},
        {"TheMissedDay", {.rows = 0, .inputs = tally(2), .baseline = builtFrom(tally(0))}, Missing, NoRows},
        {"RunOverUncountedInputs",
         {.rows = 0, .inputs = tally(2), .baseline = builtFrom({})},
         Missing,
         NoRows},
        {"OnlySeenWithoutRows",
         {.rows = 0, .inputs = tally(2), .baseline = firstSeen(tally(2))},
         Missing,
         NoRows},
        {"FilteredToNothing",
         {.rows = 0, .inputs = tally(2), .baseline = builtFrom(tally(2))},
         Empty,
         RunGaveNone},
        {"FilteredToNothingThenMore",
         {.rows = 0, .inputs = tally(3), .baseline = builtFrom(tally(2))},
         Missing,
         NoRows},
        {"ALateRow",
         {.rows = 2, .inputs = tally(3), .baseline = builtFrom(tally(2))},
         Stale,
         InputCountChanged},
        {"ADeletedRow",
         {.rows = 2, .inputs = tally(1), .baseline = firstSeen(tally(2))},
         Stale,
         InputCountChanged},
        {"Reloaded",
         {.rows = 2, .inputs = tally(2, "l:b"), .baseline = builtFrom(tally(2, "l:a"))},
         Stale,
         InputRowsChanged},
        {"AChecksumJustTurnedOn",
         {.rows = 2, .inputs = tally(2, "c:b"), .baseline = builtFrom(tally(2))},
         Filled,
         HasRows},
        {"UnequalWithNoHistory", {.rows = 2, .inputs = tally(3), .rowForRow = true}, Stale, CountsDiffer},
        {"UnequalButItFilters", {.rows = 2, .inputs = tally(3)}, Filled, HasRows},
        {"EqualAgain",
         {.rows = 2, .inputs = tally(2), .baseline = firstSeen(tally(3)), .rowForRow = true},
         Filled,
         HasRows},
        {"OtherSql",
         {.rows = 2, .inputs = tally(2), .baseline = builtFrom(tally(2), "old")},
         Outdated,
         OtherSql},
        {"OtherSqlGaveNone",
         {.rows = 0, .inputs = tally(2), .baseline = builtFrom(tally(2), "old")},
         Outdated,
         OtherSql},
        {"OtherSqlOnAQuietDay",
         {.rows = 0, .inputs = tally(0), .baseline = builtFrom(tally(0), "old")},
         Empty,
         NoInputRows},
        {"StaleBeatsOutdated",
         {.rows = 2, .inputs = tally(3), .baseline = builtFrom(tally(2), "old")},
         Stale,
         InputCountChanged},
        {"ParentRebuiltSince",
         {.rows = 1, .inputs = tally(2), .baseline = builtFrom(tally(2)), .parentBuilt = tuesday},
         Stale,
         ParentRebuilt},
        {"ParentBuiltBefore",
         {.rows = 1, .inputs = tally(2), .baseline = builtFrom(tally(2)), .parentBuilt = Instant()},
         Filled,
         HasRows},
        {"TheEndOfAChain", {.rows = 0, .inputs = tally(0), .parentGap = Missing}, Missing, ParentMissing},
        {"AMonthOverAMissedDay", {.rows = 1, .inputs = tally(29), .parentGap = Missing}, Stale, ParentBehind},
        {"AllKeysMovedOn", {.rows = 0, .inputs = tally(2), .superseded = 2}, Empty, KeysMoved},
        {"SomeKeysMovedOnOthersAreLost", {.rows = 0, .inputs = tally(2), .superseded = 1}, Missing, NoRows},
        {"AKeyMovedOnInALog",
         {.rows = 1, .inputs = tally(2), .rowForRow = true, .keysMoved = 1},
         Filled,
         HasRows},
        {"RunsTookAllItsKeys",
         {.rows = 0, .inputs = tally(3), .baseline = builtFrom(tally(3)), .keysMoved = 2},
         Empty,
         KeysMoved},
        {"ALateRowWhereAllKeysHadLeft",
         {.rows = 0, .inputs = tally(1), .baseline = builtFrom(tally(0)), .keysMoved = 2},
         Missing,
         NoRows},
        {"AKeyMovedOnAndARowCame",
         {.rows = 1, .inputs = tally(3), .baseline = builtFrom(tally(2)), .keysMoved = 1},
         Stale,
         InputCountChanged},
        {"TheSourceExpiredIt",
         {.rows = 2, .inputs = tally(0), .baseline = builtFrom(tally(2)), .expiring = true},
         Filled,
         InputsExpired},
        {"ALateRowOnTheOldestDay",
         {.rows = 2, .inputs = tally(3), .baseline = builtFrom(tally(2)), .expiring = true},
         Stale,
         InputCountChanged},
    };
}

class States : public testing::TestWithParam<StateCase> {};

TEST_P(States, FollowTheFacts) {
    BatchFacts facts = GetParam().facts;
    facts.sqlDigest = "today";
    EXPECT_EQ(judge(facts), GetParam().reason);
    EXPECT_EQ(stateName(stateOf(judge(facts))), stateName(GetParam().state));
}

INSTANTIATE_TEST_SUITE_P(Batch, States, testing::ValuesIn(stateCases()), testing::PrintToStringParamName());

TEST(Calendar, ExplainsAStateWithItsCountsAndLeavesTheOpenBatchOutOfItsGaps) {
    const Calendar calendar{
        .range = {5, 6},
        .cells = {{.reason = Reason::InputCountChanged, .rows = 1, .inputRows = 1250, .inputRowsBefore = 2},
                  {.reason = Reason::NoRows, .rows = 0, .inputRows = 2}},
        .open = 6};
    EXPECT_EQ(calendar.explain(5),
              "The inputs had 2 rows and now have 1,250 rows, while the table still has 1 row.");
    EXPECT_EQ(calendar.explain(6), "The inputs have 2 rows, but the table has none. The day is still open.");
    EXPECT_EQ(calendar.gaps(), BatchSet({5, 5}));
    EXPECT_EQ(calendar.inState(State::Missing), BatchSet({6, 6}));
}

TEST(Combine, SeesRowsThatPassFromOneInputToAnother) {
    const std::vector<Counts> before{{.batches = {{1, tally(2)}}}, {.batches = {{1, tally(1)}}}};
    const std::vector<Counts> after{before[1], before[0]};
    EXPECT_EQ(combine(before).at(1).rows, 3);
    EXPECT_FALSE(sameRows(combine(before).at(1), combine(after).at(1)));
}

TEST(ShareQueries, CountsARelationOnceForAllGrainsButThoseThatHashIt) {
    const Counted plain{.from = "t", .time = {"at"}};
    const Counted hashed{.from = "t", .time = {"at"}, .checksum = {{.name = "id"}}};
    const std::vector<CountRequest> requests{{plain, {Grain::Month}},
                                             {hashed, {Grain::Hour}},
                                             {hashed, {Grain::Day}},
                                             {{.from = "u"}, {Grain::Day}}};
    EXPECT_EQ(shareQueries(requests), (std::vector<std::vector<std::size_t>>{{0, 1}, {2}, {3}}));
}

} // namespace
} // namespace daybook
