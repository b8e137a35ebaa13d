#include "planner/batch_checks.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

bool keepsItsBatch(TimeKind from, TimeKind to, Grain grain) {
    return from == to || from == TimeKind::Unknown || to == TimeKind::Unknown ||
           (from == TimeKind::Date && to == TimeKind::WallClock) ||
           (from == TimeKind::WallClock && to == TimeKind::Date && grain != Grain::Hour);
}

} // namespace

std::string BatchChecks::inBatches(const TimeColumn& time, const BatchSet& batches) const {
    const std::string any = joinMapped(batches.ranges(), ")\n    or (", [&](const BatchRange& range) {
        return m_dialect.inWindow(time, m_timeline.window(range), m_timeline.zone);
    });
    return batches.ranges().size() == 1 ? any : "((" + (batches.empty() ? "1 = 0" : any) + "))";
}

std::string BatchChecks::outsideBatches(const TimeColumn& time, const BatchSet& batches) const {
    return fmt::format("case when {} then 0 else 1 end = 1", inBatches(time, batches));
}

std::string BatchChecks::countByBatch(const Dated& table, const std::string& where,
                                      std::vector<std::string> measures) const {
    return m_dialect.countByKey({m_dialect.batchKey(table.time, m_timeline), m_dialect.render(table.relation),
                                 where, std::move(measures)});
}

void BatchChecks::addStagedRows(StepBuilder& builder, const Dated& stage,
                                const std::optional<std::string>& counts) const {
    builder.add(Purpose::Check, counts.value_or(countByBatch(stage)), Reading::StagedRows);
    const bool bounded = builder.step.guard && builder.step.guard->scope == Guard::Scope::Batches;
    builder.addFollowUp(Reading::StraySample,
                        fmt::format("select * from {}\nwhere {}\nlimit 3", m_dialect.render(stage.relation),
                                    bounded ? outsideBatches(stage.time, builder.step.batches)
                                            : m_dialect.batchKey(stage.time, m_timeline) + " is null"));
}

void BatchChecks::addRounding(StepBuilder& builder, const Dated& stage, const Shape& shape) const {
    const Column* staged = findColumn(shape.staged, stage.time.sql);
    const Column* kept = findColumn(shape.table, stage.time.sql);
    if (!staged || !kept || staged->type == kept->type || staged->timeKind != kept->timeKind)
        return;
    const auto stored = m_dialect.asStored(stage.time.sql, *kept);
    if (!stored)
        return;
    const TimeColumn rounded{*stored, stage.time.kind};
    builder.addRefusal(
        fmt::format("select count(*) from {}\nwhere {} <> {}", m_dialect.render(stage.relation),
                    m_dialect.batchKey(rounded, m_timeline), m_dialect.batchKey(stage.time, m_timeline)),
        fmt::format(
            "whose time the table's {} would round into the next batch. Truncate it in the model, or run with --full-refresh",
            kept->type));
}

void BatchChecks::addTableRows(StepBuilder& builder, const Dated& table) const {
    builder.add(Purpose::Check, countByBatch(table, inBatches(table.time, builder.step.batches)),
                Reading::TableRows);
}

void BatchChecks::addEarliestInputs(StepBuilder& builder, const std::vector<CountedInput>& inputs,
                                    BatchRange range) const {
    const Window window = m_timeline.window(range);
    const Window before{allTime.start, window.start};
    for (const CountedInput& input : inputs) {
        const auto keysIn = [&](const Window& part) {
            return fmt::format("select {} as daybook_batch from {} where {}",
                               m_dialect.batchKey(input.counted.time, m_timeline), input.counted.from,
                               m_dialect.inWindow(input.counted.time, part, m_timeline.zone));
        };
        builder.addFollowUp(Reading::EarliestInput,
                            fmt::format("select * from ({} limit 1) earlier\nunion all\n{} group by 1",
                                        keysIn(before), keysIn(window)));
    }
}

Result<TimeColumn> stagedTime(const Task& task, const Shape& shape) {
    const Batching& batching = *task.config().batching;
    const std::string& name = batching.eventTime;
    const Column* column = findColumn(shape.staged, name);
    if (shape.staged.empty() || (!column && name.find('(') != std::string::npos))
        return TimeColumn{name};
    if (!column)
        return task.refuse(
            fmt::format("the model gives no column '{}' to date its rows by", name),
            fmt::format("Select it, or name one of its columns: {}.",
                        joinMapped(shape.staged, ", ", [](const Column& c) { return c.name; })));
    if (column->timeKind == TimeKind::NotTime)
        return task.refuse(fmt::format("the time column '{}' is of type {}", name, column->type),
                           "Cast it to a date or a timestamp.");
    if (column->timeKind == TimeKind::Date && batching.timeline.grain == Grain::Hour)
        return task.refuse(fmt::format("the time column '{}' is a date, which cannot tell hours apart", name),
                           "Give a timestamp, or batch by day.");
    const Column* old = findColumn(shape.table, name);
    if (!old && !shape.table.empty())
        return task.refuse(fmt::format("the table has no column '{}' to date its rows by", name),
                           "Run with --full-refresh.");
    if (old && !keepsItsBatch(column->timeKind, old->timeKind, batching.timeline.grain))
        return task.refuse(
            fmt::format("the time column '{}' is {} in the model but {} in the table, so rows could "
                        "land in other batches",
                        name, column->type, old->type),
            "Cast it to the table's type, or run with --full-refresh.");
    return TimeColumn{name, column->timeKind};
}

std::optional<TimeColumn> ingestionTime(const Task& task) {
    const auto& partitioning = task.config().table.partitioning;
    if (!partitioning || !partitioning->byIngestionTime || !task.dialect().capabilities().ingestionTime)
        return std::nullopt;
    return TimeColumn{"_PARTITIONTIME", TimeKind::Instant};
}

TimeColumn tableTime(const Shape& shape, const TimeColumn& staged) {
    const Column* old = findColumn(shape.table, staged.sql);
    return old ? TimeColumn{staged.sql, old->timeKind} : staged;
}

std::optional<std::int64_t> rowsInBatches(const Task& task, const Session& session, const BatchSet& batches) {
    const Batching& batching = *task.config().batching;
    const Relation& table = task.node().relation;
    const auto time = task.catalog().timeColumn(*session.connection, table, batching.eventTime, session.stop);
    if (!time)
        return std::nullopt;
    const auto counts =
        countInputs(task.dialect(), *session.connection, {{.counted = {task.dialect().render(table), *time}}},
                    batching.timeline, batches, session.stop);
    if (!counts)
        return std::nullopt;
    std::int64_t rows = 0;
    for (const auto& [batch, tally] : counts->front().batches)
        rows += batches.contains(batch) ? tally.rows : 0;
    return rows;
}

void switchZone(const Task& task, StepBuilder& builder) {
    const TimeZone& zone = task.config().batching->timeline.zone;
    if (!zone.isNamed())
        return;
    const ZoneSwitch change = task.dialect().switchZone(zone);
    builder.add(Purpose::Prepare, change.enter);
    builder.add(Purpose::Cleanup, change.leave);
}

} // namespace daybook
