#pragma once

#include "compile/compiler.h"
#include "workspace/workspace.h"

namespace daybook::design {

struct PreviewChoice {
    std::optional<Batch> batch; ///< Now's, unless one is chosen.
    bool incremental = true;    ///< Ignored unless the model is incremental.
};

/// Whether the node has SQL of its own.
bool hasSql(const Node& node);

/// The batch that the choice stands for, if the node's SQL depends on one.
std::optional<Batch> previewedBatch(const Workspace& workspace, const Node& node,
                                    const PreviewChoice& choice);

/// Never asks the warehouse.
Result<Compiled> previewSql(const Workspace& workspace, NodeIndex node, const PreviewChoice& choice = {},
                            std::stop_token stop = {});

/// Lets the template's queries be sent, read-only.
Result<Compiled> resolveSql(const Workspace& workspace, NodeIndex node, const PreviewChoice& choice,
                            std::stop_token stop = {});

/// The first rows that the SQL gives, or that a source or seed holds. It only reads.
Result<QueryResult> previewRows(const Workspace& workspace, NodeIndex node, const PreviewChoice& choice,
                                std::size_t limit, std::stop_token stop = {});

/// Puts the columns of the node and its inputs in the workspace's catalog, unless they are there.
Result<> learnColumns(const Workspace& workspace, NodeIndex node, std::stop_token stop = {});

} // namespace daybook::design
