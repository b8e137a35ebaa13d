#pragma once

#include "compile/compiler.h"
#include "plan/plan.h"

namespace daybook {

/// What all of a run's jobs are planned from. The clock is frozen.
struct PlanContext {
    std::shared_ptr<const Manifest> manifest;
    std::shared_ptr<Catalog> catalog;
    Instant now;
    std::string invocationId;
    std::vector<NodeIndex> selected; ///< In graph order.
    bool allowDelete = false;
    bool newestFirst = false;
    int threads = 1;
};

/// A full refresh that can be carried on.
struct Resumable {
    struct Done {
        std::int64_t rows = 0;
        std::string contentDigest;
    };

    std::string table;
    std::string sqlDigest;
    std::map<Batch, Done> done;
};

/// One node's part in a run. Steps keep a copy, to plan their rest.
struct Task {
    std::shared_ptr<const PlanContext> context;
    NodeIndex index = 0;
    /// Always set for a microbatch model; for an insert_overwrite one, only if batches were chosen.
    std::optional<BatchSet> batches;
    bool fullRefresh = false; ///< After the model's own full_refresh config has had its say.
    std::optional<Resumable> resume;
    std::vector<std::string> deadTables; ///< What dead runs left beside the node's table.
    std::vector<Note> notes;

    const Manifest& manifest() const { return *context->manifest; }
    const Dialect& dialect() const { return *manifest().dialect; }
    Catalog& catalog() const { return *context->catalog; }
    const Node& node() const { return manifest().node(index); }
    const Config& config() const { return node().config; }
    bool allowDelete() const { return context->allowDelete || config().allowDelete; }

    /// Whether the node's table refuses a statement that does not filter its partitions.
    bool needsPartitionFilter() const;

    /// For rendering without the warehouse.
    CompileRequest request() const;
    /// An error in the node's file.
    tl::unexpected<Diagnostic> refuse(std::string message, std::string hint = {}) const;
};

/// The request, with the session's warehouse to ask.
CompileRequest withSession(CompileRequest request, const Session& session);

/// view, table, incremental, microbatch, insert_overwrite, seed, test or hook.
std::string jobKind(const Node& node);

} // namespace daybook
