#include "planner/overwrite/overwrite_parts.h"

#include "base/containers.h"
#include "base/text.h"
#include "planner/steps/model_time.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

std::string maxPartitionQuery(const Task& task) {
    const auto ingested = ingestionTime(task);
    const Partitioning& by = *task.config().table.partitioning;
    const std::string field = ingested ? ingested->sql : by.field;
    return fmt::format("(select {} from {} where {} is not null)",
                       ingested && by.dataType == "date" ? "date(max(" + field + "))" : "max(" + field + ")",
                       task.dialect().render(task.node().relation), field);
}

/// A macro may give several expressions as one item, since dbt only joins the items with commas.
void splitAtCommas(std::string_view text, sql::Flavour flavour, std::vector<std::string>& expressions) {
    int depth = 0;
    std::size_t start = 0;
    for (const sql::Token& token : sql::codeTokens(text, flavour)) {
        depth += token.is('(') || token.is('[') ? 1 : token.is(')') || token.is(']') ? -1 : 0;
        if (depth == 0 && token.is(',')) {
            expressions.emplace_back(trim(text.substr(start, token.offset - start)));
            start = token.end();
        }
    }
    expressions.emplace_back(trim(text.substr(start)));
}

Result<std::vector<std::string>> evaluateAll(const Task& task, const Session& session,
                                             std::span<const std::string> expressions) {
    constexpr std::size_t maxColumns = 500;
    std::vector<std::string> values;
    for (std::size_t i = 0; i < expressions.size(); i += maxColumns) {
        const auto some = expressions.subspan(i, std::min(maxColumns, expressions.size() - i));
        const auto asText = [&](const std::string& one) { return task.dialect().asText("(" + one + ")"); };
        const auto found = askValues(session, "select " + joinMapped(some, ", ", asText));
        if (!found)
            return task.refuse("the warehouse cannot evaluate the partitions config: " +
                                   found.error().message,
                               "Each item is SQL, so a date needs its quotes: \"'2024-04-02'\".");
        for (const auto& value : *found)
            values.push_back(value.value_or("NULL"));
    }
    return values;
}

} // namespace

std::string withMaxPartitionInlined(const Task& task, std::string_view sql) {
    std::string text;
    std::size_t copied = 0;
    if (task.config().table.partitioning)
        for (const sql::Token& token : sql::codeTokens(sql, task.dialect().flavour()))
            if (token.is("_dbt_max_partition")) {
                text.append(sql.substr(copied, token.offset - copied)).append(maxPartitionQuery(task));
                copied = token.end();
            }
    return text.append(sql.substr(copied));
}

void addStaging(const Task& task, StepBuilder& builder, const std::string& header, const Relation& stage,
                const std::string& select) {
    const std::string inlined = withMaxPartitionInlined(task, select);
    const bool declares = inlined != select && task.dialect().capabilities().scripts;
    builder.addQuery(
        Purpose::Stage,
        declares ? fmt::format("declare _dbt_max_partition default {};\n{}", maxPartitionQuery(task), header)
                 : header,
        task.dialect().createStage(stage, declares ? select : inlined, task.config().table));
}

void addOverwriteOpening(Parts& parts, const Overwrite& work, const OverwriteRound& round) {
    const std::vector<Hook> hooks = round.opens ? work.task.config().preHooks : std::vector<Hook>();
    addHooks(parts, work.task, hooks, false, round.request);
    if (work.readsTable || std::ranges::any_of(hooks, &Hook::transaction))
        parts.push_back(plainly(&StepBuilder::beginBeforeStaging));
    parts.push_back(renderModel(work.task, {round.request}));
    addHooks(parts, work.task, hooks, true, round.request);
}

Result<Shape> settleOverwriteShape(const Overwrite& work, StepBuilder& builder, const Live* live,
                                   const Relation& stage) {
    const Task& task = work.task;
    const Relation& table = task.node().relation;
    if (work.method != OverwriteMethod::Ingested || !live)
        return settleShape(task, builder, live, table, stage, work.shape);
    Connection& connection = *live->session.connection;
    TRY_ASSIGN(auto staged, task.dialect().columns(connection, stage, live->session.stop));
    TRY_ASSIGN(auto existing, task.dialect().columns(connection, table, live->session.stop));
    const Column* field = findColumn(staged, task.config().table.partitioning->field);
    const std::string fieldName = field ? task.dialect().quote(field->name) : "";
    if (field && !existing.empty())
        existing.push_back(*field);
    TRY_ASSIGN(Shape shape, fitColumns(task, table, std::move(staged), std::move(existing)));
    std::erase(shape.inserted, fieldName);
    return shape;
}

bool suitsCopyJobs(const Shape& shape) {
    return std::ranges::equal(shape.staged, shape.table, [](const Column& a, const Column& b) {
        return a.name == b.name && a.type == b.type;
    });
}

void addPartitionCopies(const Task& task, StepBuilder& builder, const Relation& stage,
                        const std::vector<std::string>& ids) {
    if (ids.empty())
        return;
    const auto path = [](const Relation& of) {
        return fmt::format("{}.{}.{}", of.database, of.schema, of.identifier);
    };
    const std::string table = path(task.node().relation);
    builder.add(Purpose::Write, joinMapped(ids, "\n", [&](const std::string& id) {
                    return fmt::format("-- copy job: {0}${2} to {1}${2}, WRITE_TRUNCATE", path(stage), table,
                                       id);
                }));
    for (const std::string& id : ids)
        builder.step.statements.back().copies.push_back({path(stage), table, id});
}

Result<std::vector<std::optional<std::string>>> askValues(const Session& session, const std::string& sql) {
    const Instant started = systemNow();
    const SqlResult result = session.connection->execute(sql, session.stop);
    if (session.onStatement)
        session.onStatement(sql, result, systemNow() - started);
    if (!result)
        return fail(result.error().message);
    Row values;
    for (const Row& row : result->rows)
        append(values, row);
    return values;
}

Result<std::vector<std::string>> listedValues(const Task& task, const Session& session,
                                              const std::vector<std::string>& items) {
    std::vector<std::string> expressions;
    for (const std::string& item : items)
        splitAtCommas(withMaxPartitionInlined(task, item), task.dialect().flavour(), expressions);
    const auto& batching = task.config().batching;
    const ZoneSwitch zone = switchIfNamed(task.dialect(), batching ? batching->timeline.zone : TimeZone());
    for (const std::string& statement : zone.enter)
        TRY(askValues(session, statement));
    auto values = evaluateAll(task, session, expressions);
    for (const std::string& statement : zone.leave)
        TRY(askValues(session, statement));
    return values;
}

} // namespace daybook
