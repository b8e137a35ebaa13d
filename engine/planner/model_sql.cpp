#include "planner/model_sql.h"

#include "base/text.h"
#include "compile/outline.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace daybook {
namespace {

/// One that no run's clock or range shows in.
CompileRequest fixedRequest(const Batching& batching) {
    const Instant time = std::chrono::sys_days(std::chrono::year(2001) / 2 / 3);
    return {.window = batching.timeline.window(batching.timeline.batchAt(time)),
            .incremental = true,
            .now = time};
}

std::string standInFor(NodeIndex input) {
    return fmt::format("daybook_input_{}", input);
}

sql::TimeType timeTypeOf(TimeKind kind) {
    switch (kind) {
    case TimeKind::Date: return sql::TimeType::Date;
    case TimeKind::WallClock: return sql::TimeType::WallClock;
    case TimeKind::Instant: return sql::TimeType::Instant;
    default: return sql::TimeType::Unknown;
    }
}

std::vector<Column> inputColumns(const Node& input, Catalog& catalog, const Session& session) {
    if (!session.connection)
        return catalog.knownColumns(input.relation);
    return catalog.columns(*session.connection, input.relation, session.stop).value_or(std::vector<Column>());
}

std::vector<std::string> columnNames(const std::vector<Column>& columns) {
    std::vector<std::string> names;
    std::ranges::transform(columns, std::back_inserter(names), &Column::name);
    return names;
}

sql::BatchQuery batchQuery(const Manifest& manifest, const Node& node, const ModelSql& model,
                           Catalog& catalog, const Session& session) {
    const Batching& batching = *node.config.batching;
    sql::BatchQuery query{.flavour = manifest.dialect->flavour(),
                          .eventTime = batching.eventTime,
                          .timeline = batching.timeline,
                          .sessionInZone = batching.timeline.zone.isNamed()};
    query.table = node.relation.identifier;
    for (const NodeIndex index : model.filtered) {
        const std::string& time = manifest.node(index).config.eventTime;
        const auto columns = inputColumns(manifest.node(index), catalog, session);
        query.filtered.push_back(
            {standInFor(index), time, timeTypeOf(findTime(columns, time).kind), columnNames(columns)});
    }
    for (const NodeIndex index : model.whole)
        query.whole.push_back(
            {standInFor(index), columnNames(inputColumns(manifest.node(index), catalog, session))});
    if (!query.sessionInZone && session.connection)
        query.sessionInZone =
            manifest.dialect->sessionIsUtc(*session.connection, session.stop).value_or(false);
    return query;
}

std::string renderingObstacle(const Compiled& compiled) {
    if (compiled.readsThis)
        return "the model reads this";
    if (compiled.readsBatch)
        return "the model reads model.batch";
    if (compiled.queried || compiled.isForecast())
        return "the model queries the warehouse while it renders";
    return {};
}

} // namespace

Result<std::string> sqlDigest(const Manifest& manifest, NodeIndex model) {
    TRY_ASSIGN(const Compiled compiled,
               compileNode(manifest, model, fixedRequest(*manifest.node(model).config.batching)));
    return digest(sql::normalised(compiled.sql, manifest.dialect->flavour()));
}

Result<ModelSql> analyseModel(const Manifest& manifest, NodeIndex index, Catalog& catalog,
                              const Session& session) {
    const Batching& batching = *manifest.node(index).config.batching;
    CompileRequest request = fixedRequest(batching);
    request.connection = session.connection;
    request.stop = session.stop;
    request.catalog = &catalog;
    for (const NodeIndex parent : manifest.parents[index])
        request.standIns[parent] = standInFor(parent);
    Result<Compiled> windowed = compileNode(manifest, index, request);
    if (!windowed) { // its queries may need tables that are yet to be built, or the inputs' real names
        request.connection = nullptr;
        windowed = compileNode(manifest, index, request);
    }
    if (!windowed)
        return fail(std::move(windowed.error()));

    std::set<NodeIndex> filtered;
    std::set<NodeIndex> whole;
    for (const NodeInput& input : inputsOf(manifest, index)) {
        if (input.filtered)
            filtered.insert(input.node);
        if (input.whole)
            whole.insert(input.node);
    }
    for (const InputUse& use : windowed->inputs)
        (use.filtered ? filtered : whole).insert(use.node);
    const std::string obstacle = renderingObstacle(*windowed);
    ModelSql model{.filtered = {filtered.begin(), filtered.end()},
                   .whole = {whole.begin(), whole.end()},
                   .readsThis = windowed->readsThis,
                   .uniform = obstacle.empty(),
                   .asksWarehouse = windowed->queried || windowed->isForecast()};

    if (std::ranges::any_of(filtered, [&](NodeIndex input) { return whole.contains(input); })) {
        model.proof.obstacle = "the model reads one input both filtered and whole";
    } else if (!windowed->isForecast()) {
        sql::BatchQuery query = batchQuery(manifest, manifest.node(index), model, catalog, session);
        request.window.reset();
        const Result<Compiled> bare = windowed->readsBatch ? windowed : compileNode(manifest, index, request);
        query.select = bare.value_or(*windowed).sql;
        model.proof = sql::prove(query);
    }
    if (model.proof.readsItself) {
        model.readsThis = true;
        model.uniform = false;
    }
    if (filtered.empty())
        model.proof.timeTraced = true; // its output is cut to the window
    if (!obstacle.empty())
        model.proof = {.timeTraced = model.proof.timeTraced, .obstacle = obstacle};
    return model;
}

} // namespace daybook
