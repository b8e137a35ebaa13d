#pragma once

#include "planner/steps/schema_change.h"

namespace daybook {

/// The model's time column among its staged columns. Refuses one that is missing, that is no time, or that
/// the table would move to another batch by casting it.
Result<TimeColumn> stagedTime(const Task& task, const Shape& shape);

/// What dates the rows of a BigQuery table that is partitioned by ingestion time, if the node's is one.
std::optional<TimeColumn> ingestionTime(const Task& task);

/// The same column in the table.
TimeColumn tableTime(const Shape& shape, const TimeColumn& staged);

/// Puts the model's zone on the session for the length of the step.
void switchZone(const Task& task, StepBuilder& builder);

} // namespace daybook
