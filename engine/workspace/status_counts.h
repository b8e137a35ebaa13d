#pragma once

#include "history/records.h"
#include "workspace/workspace.h"

namespace daybook {

/// What the warehouse holds of one model just now.
struct FreshCounts {
    StoredCounts counts; ///< With no sightings yet.
    /// A run leaves in a batch exactly the rows that it says it wrote, as it does unless it merges by key.
    bool replacesWindows = true;
    bool timeTraced = false;
    bool tableCounted = false;
    std::optional<Diagnostic> error;
};

/// Names a batched model's table and the way in which it is cut.
std::string countsSubject(const Workspace& workspace, NodeIndex model);

/// One for each model. `scan` is the consent to pay for scans.
Result<std::vector<FreshCounts>> countModels(const Workspace& workspace, const std::vector<NodeIndex>& models,
                                             bool scan, std::stop_token stop);

} // namespace daybook
