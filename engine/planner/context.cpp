#include "planner/context.h"

namespace daybook {

bool Task::needsPartitionFilter() const {
    const TableOptions& table = config().table;
    return table.requirePartitionFilter && table.partitioning && dialect().capabilities().partitionFilters;
}

CompileRequest Task::request() const {
    return {.fullRefresh = fullRefresh,
            .now = context->now,
            .invocationId = context->invocationId,
            .selected = context->selected,
            .catalog = context->catalog.get()};
}

tl::unexpected<Diagnostic> Task::refuse(std::string message, std::string hint) const {
    return fail({.message = std::move(message), .file = node().file, .hint = std::move(hint)});
}

CompileRequest withSession(CompileRequest request, const Session& session) {
    request.connection = session.connection;
    request.access = session.access;
    request.stop = session.stop;
    request.onStatement = session.onStatement;
    request.onLog = session.onLog;
    return request;
}

std::string jobKind(const Node& node) {
    switch (node.kind) {
    case NodeKind::Seed: return "seed";
    case NodeKind::Test: return "test";
    case NodeKind::Operation: return "hook";
    default: break;
    }
    const Config& config = node.config;
    const bool batched = config.strategy == "microbatch" || config.strategy == "insert_overwrite";
    return config.materialized == "incremental" && batched ? config.strategy : config.materialized;
}

} // namespace daybook
