#include "design/preview.h"

#include "planner/overwrite/overwrite_vars.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::design {
namespace {

CompileRequest previewRequest(const Workspace& workspace, const Node& node, const PreviewChoice& choice,
                              std::stop_token stop) {
    CompileRequest request{.incremental = choice.incremental && node.config.materialized == "incremental",
                           .now = workspace.now(),
                           .catalog = workspace.catalog.get(),
                           .stop = std::move(stop)};
    if (const auto batch = previewedBatch(workspace, node, choice)) {
        const Batching& batching = *node.config.batching;
        if (node.isMicrobatch())
            request.window = batching.timeline.window(*batch);
        else
            request.vars = rangeVarsFor(batching, {*batch, *batch});
    }
    return request;
}

Result<std::unique_ptr<Connection>> readingSession(const Workspace& workspace, const Node& node,
                                                   const std::stop_token& stop) {
    TRY_ASSIGN(auto connection, workspace.connect(Access::Read, stop));
    if (node.config.batching && !node.config.batching->timeline.zone.isUtc())
        for (const std::string& statement :
             workspace.dialect().switchZone(node.config.batching->timeline.zone).enter)
            TRY(query(*connection, statement, stop));
    return connection;
}

Result<std::string> rowsQuery(const Workspace& workspace, NodeIndex index, const CompileRequest& request) {
    const Node& node = workspace.manifest->node(index);
    const Dialect& dialect = workspace.dialect();
    if (!hasSql(node))
        return "select * from " + dialect.render(node.relation);
    TRY_ASSIGN(const Compiled compiled, compileNode(*workspace.manifest, index, request));
    if (compiled.needsWrite || !sql::onlyReads(compiled.sql, dialect.flavour()) ||
        sql::splitStatements(compiled.sql, dialect.flavour()).size() != 1)
        return fail("rows are shown only for a single query that writes nothing");
    std::string select = fmt::format("select * from (\n{}\n) as previewed",
                                     sql::withoutTerminator(compiled.sql, dialect.flavour()));
    if (!request.window || std::ranges::any_of(compiled.inputs, &InputUse::filtered))
        return select;
    // With no filtered input, a run cuts the output to the window.
    const Batching& batching = *node.config.batching;
    TRY_ASSIGN(const TimeColumn time, workspace.catalog->timeColumn(*request.connection, node.relation,
                                                                    batching.eventTime, request.stop));
    return select + " where " + dialect.inWindow(time, *request.window, batching.timeline.zone);
}

} // namespace

bool hasSql(const Node& node) {
    return node.kind == NodeKind::Model || node.kind == NodeKind::Test || node.kind == NodeKind::Analysis ||
           node.kind == NodeKind::Snapshot;
}

std::optional<Batch> previewedBatch(const Workspace& workspace, const Node& node,
                                    const PreviewChoice& choice) {
    const auto& batching = node.config.batching;
    if (!batching || !(node.isMicrobatch() || batching->rangeVars))
        return std::nullopt;
    return choice.batch.value_or(batching->timeline.recent(workspace.now(), 0).last);
}

Result<Compiled> previewSql(const Workspace& workspace, NodeIndex node, const PreviewChoice& choice,
                            std::stop_token stop) {
    return compileNode(*workspace.manifest, node,
                       previewRequest(workspace, workspace.manifest->node(node), choice, std::move(stop)));
}

Result<Compiled> resolveSql(const Workspace& workspace, NodeIndex node, const PreviewChoice& choice,
                            std::stop_token stop) {
    TRY_ASSIGN(const auto connection, readingSession(workspace, workspace.manifest->node(node), stop));
    CompileRequest request = previewRequest(workspace, workspace.manifest->node(node), choice, stop);
    request.connection = connection.get();
    return compileNode(*workspace.manifest, node, request);
}

Result<QueryResult> previewRows(const Workspace& workspace, NodeIndex node, const PreviewChoice& choice,
                                std::size_t limit, std::stop_token stop) {
    TRY_ASSIGN(const auto connection, readingSession(workspace, workspace.manifest->node(node), stop));
    CompileRequest request = previewRequest(workspace, workspace.manifest->node(node), choice, stop);
    request.connection = connection.get();
    TRY_ASSIGN(const std::string select, rowsQuery(workspace, node, request));
    return query(*connection, fmt::format("{} limit {}", select, limit + 1), stop, limit);
}

Result<> learnColumns(const Workspace& workspace, NodeIndex node, std::stop_token stop) {
    std::vector<NodeIndex> wanted = workspace.manifest->parents[node];
    wanted.push_back(node);
    std::unique_ptr<Connection> connection;
    for (const NodeIndex index : wanted) {
        const Node& each = workspace.manifest->node(index);
        if (each.isEphemeral() || each.relation.identifier.empty() ||
            !workspace.catalog->knownColumns(each.relation).empty())
            continue;
        if (!connection) {
            TRY_ASSIGN(connection, workspace.connect(Access::Read, stop));
        }
        TRY(workspace.catalog->columns(*connection, each.relation, stop));
    }
    return {};
}

} // namespace daybook::design
