#pragma once

#include "history/records.h"

#include <set>

namespace daybook {

/// A line of a run's log. The pointers are into the log, and `job` is always set.
struct OutlineRow {
    const JobRecord* job = nullptr;
    const StepRecord* step = nullptr;       ///< Set alone for a step that settled no batch.
    const AttemptRecord* attempt = nullptr; ///< With its step, if it was started.
    bool hasChildren = false;

    bool isJob() const { return !step && !attempt; }
    Outcome outcome() const { return attempt ? attempt->outcome : step ? step->outcome : job->outcome; }
    const std::string& message() const;
};

struct OutlineFilter {
    std::string text;
    std::set<StepNumber> stepsWithText; ///< Those whose statements hold it.
    bool problemsOnly = false;
};

/// Each job, followed by its batches and other steps unless it is closed. A filter that would leave nothing
/// is not applied, as the run was then found by its command.
std::vector<OutlineRow> outlineOf(const RunLog& log, const std::set<JobId>& closed,
                                  const OutlineFilter& filter);

/// The batch's id, the step's batches, or the job's name.
std::string rowName(const OutlineRow& row);

} // namespace daybook
