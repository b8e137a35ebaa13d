#pragma once

#include "compile/compiler.h"
#include "plan/step.h"
#include "sql/proof.h"

namespace daybook {

/// What a batched model's SQL says, whatever the batch.
struct ModelSql {
    std::vector<NodeIndex> filtered; ///< The inputs that are cut to the window, in graph order.
    std::vector<NodeIndex> whole;
    sql::Proof proof;
    bool readsThis = false;
    /// Two batches' renderings differ only in the filters.
    bool uniform = false;
    bool asksWarehouse = false;
};

/// Changes with the model's SQL, but not with its comments, white space, window or the clock. It never asks
/// the warehouse.
Result<std::string> sqlDigest(const Manifest& manifest, NodeIndex model);

/// The session's templates only read. Its connection may be null: less is then proved.
Result<ModelSql> analyseModel(const Manifest& manifest, NodeIndex model, Catalog& catalog,
                              const Session& session);

} // namespace daybook
