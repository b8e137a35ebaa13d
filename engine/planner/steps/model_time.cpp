#include "planner/steps/model_time.h"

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

void switchZone(const Task& task, StepBuilder& builder) {
    const ZoneSwitch change = switchIfNamed(task.dialect(), task.config().batching->timeline.zone);
    builder.add(Purpose::Prepare, change.enter);
    builder.add(Purpose::Cleanup, change.leave);
}

} // namespace daybook
