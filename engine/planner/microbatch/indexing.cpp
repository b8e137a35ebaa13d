#include "planner/microbatch/indexing.h"

#include "base/text.h"
#include "planner/steps/key_checks.h"

#include <fmt/format.h>

namespace daybook {
namespace {

constexpr std::int64_t rowsWorthAnIndex = 50'000;
constexpr std::int64_t stepsWorthAnIndex = 8;

/// Names as the catalog has them. Empty where the table's columns are not known.
std::vector<std::string> columnsToIndex(const BatchWork& work) {
    const Shape shape = work.shape ? *work.shape : Shape{.staged = work.known->knownColumns(work.table)};
    std::vector<std::string> names;
    if (const Column* time = findColumn(shape.staged, work.task.config().batching->eventTime))
        names.push_back(time->name);
    if (const auto key = rangedKey(work.task, shape); key && work.keys == KeyRule::Replace)
        names.push_back(findColumn(shape.staged, *key)->name);
    return names;
}

std::int64_t inputRows(const Job& job, const BatchSet& batches) {
    std::int64_t rows = 0;
    for (const BatchRange& range : job.inputs ? batches.ranges() : std::vector<BatchRange>())
        for (auto tally = job.inputs->lower_bound(range.first); tally != job.inputs->upper_bound(range.last);
             ++tally)
            rows += tally->second.rows;
    return rows;
}

Result<Step> indexStep(const BatchWork& work, const Statements& statements) {
    StepBuilder builder(work.task, work.table);
    builder.step.order = work.sequential ? Step::Order::Alone : Step::Order::CommitInTurn;
    builder.begin();
    builder.add(Purpose::Prepare, statements);
    builder.commit();
    return assemble(std::move(builder), {});
}

} // namespace

Result<> addIndexSteps(const BatchWork& work, const Session& session, Job& job) {
    if (!work.task.config().batching->addsIndex || work.keys == KeyRule::Merge)
        return {};
    const Dialect& dialect = work.task.dialect();
    const std::vector<std::string> columns = columnsToIndex(work);
    const Statements statements = dialect.indexBlocks(work.table, columns);
    if (columns.empty() || statements.empty())
        return {};
    TRY_ASSIGN(const IndexNeed need,
               dialect.indexNeed(*session.connection, work.table, columns, session.stop));
    std::int64_t uncovered = need.rows;
    std::int64_t enough = rowsWorthAnIndex;
    for (const Step& step : job.steps)
        enough = std::max(enough, stepsWorthAnIndex * inputRows(job, step.batches));
    std::vector<Step> steps;
    for (Step& step : job.steps) {
        if (!step.batches.empty() && uncovered >= enough) {
            TRY_ASSIGN(steps.emplace_back(), indexStep(work, statements));
            uncovered = 0;
        }
        uncovered += inputRows(job, step.batches);
        steps.push_back(std::move(step));
    }
    if (steps.size() > job.steps.size() && !need.indexed)
        job.notes.push_back(
            {fmt::format("Unlike dbt, Daybook keeps a small index on {} where the table has none, to find a "
                         "batch without reading the rest. daybook_index: false turns that off.",
                         join(columns, " and "))});
    job.steps = std::move(steps);
    return {};
}

} // namespace daybook
