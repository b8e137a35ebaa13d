#pragma once

#include "compile/manifest.h"
#include "dialect/catalog.h"

namespace daybook {

/// An open project on one target: what both programs hand to the functions of this folder.
/// A cheap, immutable value. Those functions block, and are safe from any thread.
struct Workspace {
    std::shared_ptr<const Manifest> manifest;
    /// What was last seen of the warehouse, for previews and completion, which must not ask it.
    /// Plans and counts always look afresh.
    std::shared_ptr<Catalog> catalog;
    Connector connect;
    std::optional<Instant> fixedNow; ///< From --now.

    Instant now() const { return fixedNow.value_or(systemNow()); }
    const Dialect& dialect() const { return *manifest->dialect; }
    /// Where this target's history is kept. It is not made until something is stored.
    std::filesystem::path historyPath() const;
};

/// `options.now` is set here. Given the workspace as it was, only what has changed is read again.
Result<Workspace> openWorkspace(LoadOptions options, std::optional<Instant> fixedNow = {},
                                const Workspace* previous = nullptr);

} // namespace daybook
