#include "history/history.h"

#include "base/parallel.h"
#include "base/secrets.h"
#include "history/database.h"
#include "history/recorder.h"
#include "support/scratch.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Timeline days;
const std::string sales = "model.shop.sales";

/// Plays the events of a run of one model.
class Played {
public:
    Played(const std::filesystem::path& path, BatchRange batches, JobStarted start = {},
           const RunInfo& info = {.command = "run"})
        : m_recorder(must(Recorder::start(path, info))) {
        start.job = {sales, "sales", start.job.kind, start.job.timeline.value_or(days), BatchSet(batches)};
        start.at = systemNow();
        play(RunStarted{{start.job}, start.at});
        play(start);
    }

    RunId id() const { return m_recorder->id(); }
    void play(const RunEvent& event) { must(m_recorder->record(event)); }
    void begin(BatchRange batches) { play(StepStarted{++m_step, sales, BatchSet(batches), 1, systemNow()}); }
    void end(Outcome outcome, std::vector<Attempt> attempts) {
        play(StepFinished{m_step, sales, outcome, "", std::move(attempts), systemNow()});
    }

    void attempt(const Attempt& attempt, const std::string& sql = "insert") {
        begin({attempt.batch, attempt.batch});
        play(StatementFinished{
            .step = m_step, .sql = sql, .rows = attempt.inserted, .error = attempt.message});
        end(attempt.outcome, {attempt});
    }

    void finish(Outcome outcome, Duration took = {}) {
        play(
            JobFinished{.node = sales, .name = "sales", .outcome = outcome, .took = took, .at = systemNow()});
        play(RunFinished{outcome, systemNow()});
    }

private:
    std::unique_ptr<Recorder> m_recorder;
    StepNumber m_step = 0;
};

class HistoryTest : public testing::Test {
protected:
    History history() const { return must(History::open(path)); }
    BatchRecords records() const { return must(history().batches(sales, days)); }

    std::vector<Window> failedWindows() const {
        std::vector<Window> windows;
        for (const Unfinished& left : must(history().unfinished()))
            for (const UnfinishedWindow& failed : left.failed)
                windows.push_back(failed.window);
        return windows;
    }

    void runOne(const Attempt& attempt, const RunInfo& info = {.command = "run"}) const {
        Played run(path, {attempt.batch, attempt.batch}, {.sqlDigest = "d1"}, info);
        run.attempt(attempt);
        run.finish(attempt.outcome);
    }

    test::Scratch folder;
    std::filesystem::path path = folder.path(".daybook/history-dev.sqlite");
};

TEST_F(HistoryTest, ReadingMakesNoFile) {
    EXPECT_THAT(must(history().runs()), IsEmpty());
    EXPECT_THAT(must(history().unfinished()), IsEmpty());
    EXPECT_FALSE(std::filesystem::exists(path.parent_path()));
}

TEST_F(HistoryTest, KeepsARunWithItsStatementsAndAbsoluteWindows) {
    Played run(path, {10, 11}, {.notes = {{"one"}, {"two"}}}, {"backfill", "cli", "sales", "{a: 1}", "--x"});
    run.attempt({.batch = 10, .deleted = 1, .inserted = 2}, "insert -- 😀");
    run.attempt({.batch = 11, .outcome = Outcome::Failed, .message = "division by zero"});
    run.play(JobFinished{.node = sales,
                         .outcome = Outcome::Failed,
                         .error = Diagnostic{.message = "bad", .file = "models/sales.sql", .span = {3, 4}}});
    run.play(RunFinished{Outcome::Failed, systemNow()});

    const RunLog log = must(history().log(run.id()));
    EXPECT_EQ(log.run.info.vars, "{a: 1}");
    EXPECT_EQ(log.run.attempts,
              (std::map<Outcome, std::int64_t>{{Outcome::Succeeded, 1}, {Outcome::Failed, 1}}));
    EXPECT_THAT(log.jobs.at(0).notes, ElementsAre("one", "two"));
    EXPECT_EQ(toText(*log.jobs.at(0).error), "models/sales.sql:3:4: bad");
    EXPECT_EQ(log.attempts.at(0).window, days.window(10));
    EXPECT_EQ(log.attempts.at(0).inserted, 2);
    EXPECT_EQ(log.attempts.at(1).message, "division by zero");
    EXPECT_EQ(must(history().statements(run.id(), log.attempts.at(0).step)).at(0).sql, "insert -- 😀");
    EXPECT_EQ(folder.read(".daybook/.gitignore"), "*\n");
    EXPECT_FALSE(history().log(99));
}

TEST_F(HistoryTest, AFailureWaitsForRetryAcrossOtherRunsAndKeepsTheBuild) {
    runOne({.batch = 10, .inserted = 2, .inputs = Tally{3, "s"}});
    runOne({.batch = 10, .outcome = Outcome::Failed}, {.vars = "{a: 1}"});
    runOne({.batch = 11, .outcome = Outcome::Held});
    runOne({.batch = 12});

    const Unfinished left = must(history().unfinished()).at(0);
    EXPECT_EQ(left.lastJob, Outcome::Succeeded);
    EXPECT_EQ(left.failed.at(0).vars, "{a: 1}");
    EXPECT_EQ(left.held.at(0).window, days.window(11));
    EXPECT_EQ(records().at(10).build->inputs, (Tally{3, "s"}));
    EXPECT_THAT(failedWindows(), ElementsAre(days.window(10)));
    EXPECT_EQ(must(history().attempts(sales, days, 10)).at(0).outcome, Outcome::Failed);

    runOne({.batch = 10});
    EXPECT_THAT(failedWindows(), IsEmpty());
}

TEST_F(HistoryTest, ARunThatGoesAwayIsInterruptedWithItsRunningAndUnstartedBatches) {
    std::optional<Played> run(std::in_place, path, BatchRange{1, 3});
    const RunId id = run->id();
    run->attempt({.batch = 1});
    run->begin({2, 2});
    EXPECT_EQ(must(history().log(id)).run.outcome, Outcome::Running);
    EXPECT_EQ(records().at(2).last->outcome, Outcome::Running);
    EXPECT_THAT(failedWindows(), IsEmpty());

    run.reset();
    const RunLog log = must(history().log(id));
    EXPECT_EQ(log.run.outcome, Outcome::Interrupted);
    EXPECT_EQ(log.steps.at(1).outcome, Outcome::Interrupted);
    EXPECT_THAT(failedWindows(), ElementsAre(days.window(2), days.window(3)));
}

TEST_F(HistoryTest, ALockLeftByAnotherMachineDoesNotKeepARunAlive) {
    const RunId id = Played(path, {1, 1}).id();
    const std::string lock = fmt::format(".daybook/history-dev.sqlite.run-{}.lock", id);
    folder.write(lock, "1\ndaybook-cli\nelsewhere\n");
    std::filesystem::last_write_time(folder.path(lock),
                                     std::filesystem::file_time_type::clock::now() - std::chrono::seconds(1));
    EXPECT_EQ(must(history().log(id)).run.outcome, Outcome::Interrupted);
}

TEST_F(HistoryTest, BatchesOfANarrowedStepAreNotLeftRunning) {
    Played run(path, {1, 2});
    run.begin({1, 2});
    run.end(Outcome::Failed, {});
    EXPECT_THAT(records(), IsEmpty());
}

TEST_F(HistoryTest, ARebuildCountsOnlyOnceItsJobHasSucceeded) {
    runOne({.batch = 0, .inserted = 9});
    const JobStarted aside{.sqlDigest = "d2", .rebuildTable = "sales__new"};
    {
        Played run(path, {1, 2}, aside);
        run.attempt({.batch = 1, .inserted = 2, .inputs = Tally{2, "s"}});
        EXPECT_TRUE(must(history().rebuilds(sales)).at(0).alive);
        run.attempt({.batch = 2, .outcome = Outcome::Failed});
        run.finish(Outcome::Failed);
    }
    const Rebuild rebuild = must(history().rebuilds(sales)).at(0);
    EXPECT_FALSE(rebuild.alive);
    EXPECT_EQ(rebuild.batches, BatchSet({1, 2}));
    EXPECT_THAT(rebuild.done, ElementsAre(testing::Key(1)));
    EXPECT_THAT(records(), ElementsAre(testing::Key(0)));
    EXPECT_TRUE(must(history().unfinished()).at(0).rebuilding);

    Played resumed(path, {2, 2}, aside);
    resumed.attempt({.batch = 2, .inserted = 2});
    resumed.finish(Outcome::Succeeded);
    EXPECT_THAT(records(), ElementsAre(testing::Key(1), testing::Key(2)));
    EXPECT_EQ(records().at(1).build->sqlDigest, "d2");
    EXPECT_THAT(must(history().unfinished()), IsEmpty());
}

TEST_F(HistoryTest, KeepsARebuildWithItsVarsUntilItIsForgotten) {
    Played(path, {1, 2}, {.rebuildTable = "aside"}, {.vars = "{a: 1}"}).attempt({.batch = 1});
    runOne({.batch = 5});
    EXPECT_EQ(must(history().prune(systemNow())), 2);
    EXPECT_EQ(must(history().rebuilds(sales)).at(0).vars, "{a: 1}");
    must(history().forgetRebuild(sales, "aside"));
    EXPECT_THAT(must(history().rebuilds(sales)), IsEmpty());
}

TEST_F(HistoryTest, ANewTableVoidsBuildsAndCounts) {
    runOne({.batch = 1});
    must(history().storeCounts({{sales, {.subject = "t"}}}));
    Played(path, {}, {.fromScratch = true}).finish(Outcome::Succeeded);
    EXPECT_THAT(records(), IsEmpty());
    EXPECT_FALSE(must(history().counts(sales)));
}

TEST_F(HistoryTest, AFailedDayIsDoneOnceAMonthCoversIt) {
    runOne({.batch = 10, .outcome = Outcome::Failed});
    Played run(path, {0, 0}, {.job = {.timeline = Timeline{Grain::Month}}});
    run.attempt({.batch = 0});
    run.finish(Outcome::Succeeded);
    EXPECT_THAT(failedWindows(), IsEmpty());
}

TEST_F(HistoryTest, NotesKeysMovedUntilTheDayIsBuiltAgain) {
    runOne({.batch = 5, .keysMoved = {{2, 1}}});
    EXPECT_EQ(records().at(2).keysMoved, 1);
    runOne({.batch = 2});
    EXPECT_EQ(records().at(2).keysMoved, 0);
}

TEST_F(HistoryTest, MasksSecretsAndShortensASeedsInserts) {
    registerSecret("hunter2");
    Played run(path, {1, 1}, {.job = {.kind = "seed"}}, {.vars = "{key: hunter2}"});
    std::string sql = "insert 'hunter2' ";
    for (int i = 0; i < 5000; ++i)
        sql += "茶";
    run.attempt({.batch = 1, .outcome = Outcome::Failed, .message = "no hunter2"}, sql);
    const std::string stored = must(history().statements(run.id())).at(0).sql;
    EXPECT_LT(stored.size(), 2100U);
    EXPECT_TRUE(QByteArrayView(stored).isValidUtf8());
    EXPECT_THAT(must(history().runs({.text = "hunter2"})), IsEmpty());
    EXPECT_EQ(must(history().runs()).at(0).info.vars, "{key: *****}");
}

TEST_F(HistoryTest, SearchesTextLiterally) {
    runOne({.batch = 1, .outcome = Outcome::Failed, .message = "100% Broken"});
    runOne({.batch = 2});
    EXPECT_EQ(must(history().runs({.text = "% broken"})).size(), 1U);
    EXPECT_EQ(must(history().runs({.text = "SALES"})).size(), 2U);
    EXPECT_EQ(must(history().runs({.text = "s_les"})).size(), 0U);
    EXPECT_EQ(must(history().runs({.problemsOnly = true})).at(0).id, 1);
    EXPECT_THAT(must(history().stepsMentioning(1, "broken")), ElementsAre(1));
}

TEST_F(HistoryTest, PruningKeepsWhatStatesAndRetryNeed) {
    runOne({.batch = 1, .inserted = 2});
    runOne({.batch = 2, .outcome = Outcome::Failed}, {.vars = "{a: 1}"});
    Played alive(path, {});
    EXPECT_EQ(must(history().prune(systemNow() + std::chrono::seconds(1))), 2);
    EXPECT_EQ(must(history().runs()).size(), 1U);
    EXPECT_THAT(must(history().statements(1)), IsEmpty());
    EXPECT_EQ(records().at(1).build->rows, 2);
    EXPECT_EQ(must(history().unfinished()).at(0).failed.at(0).vars, "{a: 1}");
}

TEST_F(HistoryTest, EstimatesFromPastJobs) {
    EXPECT_FALSE(must(history().timePerBatch(sales)));
    Played run(path, {1, 2});
    run.attempt({.batch = 1});
    run.attempt({.batch = 2});
    run.finish(Outcome::Succeeded, std::chrono::seconds(6));
    EXPECT_EQ(must(history().timePerBatch(sales)), std::chrono::seconds(3));
}

TEST_F(HistoryTest, KeepsTheNewestCounts) {
    const StoredCounts counts{.subject = "売上",
                              .at = systemNow(),
                              .tableExists = true,
                              .table = {{-4, {2, "a"}}, {0, {5'000'000'000, ""}}},
                              .inputs = Tallies{{3, {1, "b"}}},
                              .eachInput = {{"stg", {{3, 1}}, 7}},
                              .sightings = {{3, {Tally{1, "b"}, {1, "c"}, "d", systemNow()}}}};
    must(must(History::create(path)).storeCounts({{sales, counts}}));
    must(history().storeCounts({{sales, {.subject = "older"}}}));
    EXPECT_EQ(must(history().counts(sales)), counts);
}

TEST_F(HistoryTest, ServesManyWritersFromItsFirstMoment) {
    parallelFor(8, [&](std::size_t i) { runOne({.batch = static_cast<Batch>(i)}); }, 8);
    EXPECT_EQ(records().size(), 8U);
    EXPECT_THAT(must(history().runs({.problemsOnly = true})), IsEmpty());
}

TEST_F(HistoryTest, NamesADamagedFile) {
    folder.write(".daybook/history-dev.sqlite", std::string(4096, 'x'));
    const std::string text = toText(History::open(path).error());
    EXPECT_THAT(text, HasSubstr("history-dev.sqlite: the history is damaged"));
    EXPECT_THAT(text, HasSubstr("Move the file away"));
}

TEST_F(HistoryTest, RefusesANewerFile) {
    runOne({.batch = 1});
    Database(path).script("pragma user_version = 99");
    EXPECT_THAT(History::open(path).error().message, HasSubstr("newer Daybook"));
}

} // namespace
} // namespace daybook
