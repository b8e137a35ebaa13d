#pragma once

#include "coverage/calendar.h"
#include "history/records.h"
#include "workspace/workspace.h"

namespace daybook {

/// All that a model's calendar is made from, and then the calendar itself.
struct Dossier {
    NodeIndex model = 0;
    std::string sqlDigest;
    std::optional<StoredCounts> counts;
    BatchRecords records;
    std::vector<const Dossier*> parents; ///< Their calendars are made first.
    Calendar calendar;
};

Calendar makeCalendar(const Workspace& workspace, const Dossier& dossier);

} // namespace daybook
