#pragma once

#include "coverage/calendar.h"
#include "workspace/workspace.h"

namespace daybook {

struct StatusRequest {
    /// Nullopt for the whole project. Nodes that have no batches are passed over.
    std::optional<std::vector<NodeIndex>> models;
    /// Consent to scan, where scans cost money and partition metadata does not serve.
    bool scan = false;
    /// Keep the counts in history, as the cache and as the baseline of batches that Daybook did not build.
    bool remember = true;
};

struct Status {
    std::vector<Calendar> calendars; ///< In graph order.
    std::vector<Diagnostic> warnings;
};

/// From history alone, with the runs since the last count taken in. It never asks the warehouse.
Status cachedStatus(const Workspace& workspace, const StatusRequest& request = {});

/// Counts afresh, with one grouped query a relation. Batched models upstream are counted too, since their
/// gaps carry down. Fails if the warehouse cannot be reached or on a stop; a model's own trouble is in its
/// calendar.
Result<Status> countStatus(const Workspace& workspace, const StatusRequest& request = {},
                           std::stop_token stop = {});

} // namespace daybook
