#include "base/text.h"
#include "compile/seed.h"
#include "planner/materializations.h"
#include "planner/steps/parts.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// One step that puts a new relation in the node's place, with its hooks and grants.
Result<> planReplacement(const Task& task, const Session& session, RelationKind kind, Part replace,
                         Job& job) {
    StepBuilder builder(task, task.node().relation);
    TRY_ASSIGN(const Statements preparation, prepareSchema(task, session));
    builder.add(Purpose::Prepare, preparation);

    const CompileRequest request = task.request();
    Parts parts;
    addHooks(parts, task, task.config().preHooks, false, request);
    parts.push_back(plainly(&StepBuilder::begin));
    addHooks(parts, task, task.config().preHooks, true, request);
    parts.push_back(std::move(replace));
    addGrants(parts, task, kind);
    addCommit(parts, task, task.config().postHooks, request);
    TRY_ASSIGN(job.steps.emplace_back(), assemble(std::move(builder), std::move(parts)));
    return {};
}

/// `build` fills a table beside the node's, which then takes its place.
Result<> planSwap(const Task& task, const Session& session,
                  std::function<void(StepBuilder&, const Relation&)> build, Job& job) {
    const Dialect& dialect = task.dialect();
    const Relation& live = task.node().relation;
    const Relation aside = asideRelation(task);
    TRY_ASSIGN(const auto liveKind, task.catalog().kind(*session.connection, live, session.stop));
    const bool outlivesFailure = !dialect.capabilities().transactionalDdl;
    if (outlivesFailure)
        job.rebuildTable = aside.identifier;
    const auto replace = [=, build = std::move(build), &dialect](StepBuilder& builder) {
        build(builder, aside);
        builder.addDdl(Purpose::Write,
                       dialect.swapTable(live, liveKind, aside,
                                         liveKind ? viewsRebuiltLater(task) : std::vector<Relation>(),
                                         task.config().table));
        builder.addDdl(Purpose::Prepare, createIndexes(dialect, live, task.config().table.indexes));
        if (outlivesFailure)
            builder.add(Purpose::Cleanup, dialect.drop(aside, RelationKind::Table));
    };
    return planReplacement(task, session, RelationKind::Table, plainly(replace), job);
}

} // namespace

Result<std::string> compileForJob(const Task& task, const Session& session, const CompileRequest& request,
                                  Job& job) {
    TRY_ASSIGN(Compiled compiled, compileNode(task.manifest(), task.index, withSession(request, session)));
    job.deferred = job.deferred || compiled.needsWrite;
    job.origin = {task.node().file, compiled.sql, std::move(compiled.sourceLines)};
    return std::move(compiled.sql);
}

Result<> planView(const Task& task, const Session& session, Job& job) {
    const Relation& live = task.node().relation;
    TRY_ASSIGN(const std::string select, compileForJob(task, session, task.request(), job));
    TRY_ASSIGN(const std::string header, renderHeader(task, session));
    TRY_ASSIGN(const auto liveKind, task.catalog().kind(*session.connection, live, session.stop));
    const Statements statements = task.dialect().replaceView(
        live, liveKind, select, liveKind ? viewsRebuiltLater(task) : std::vector<Relation>());
    const auto replace = [=](StepBuilder& builder) { builder.addQuery(Purpose::Write, header, statements); };
    return planReplacement(task, session, RelationKind::View, plainly(replace), job);
}

Result<> planTable(const Task& task, const Session& session, Job& job) {
    TRY_ASSIGN(const std::string select, compileForJob(task, session, task.request(), job));
    TRY_ASSIGN(const std::string header, renderHeader(task, session));
    const auto build = [=](StepBuilder& builder, const Relation& aside) {
        builder.addQuery(Purpose::Stage, header,
                         task.dialect().createTable(aside, select, task.config().table),
                         Reading::RowsWritten);
    };
    return planSwap(task, session, build, job);
}

Result<> planSeed(const Task& task, const Session& session, Job& job) {
    TRY_ASSIGN(Seed read, readSeed(task.manifest(), task.index));
    if (read.warning)
        job.notes.push_back({*read.warning, true});
    const auto build = [task, seed = std::make_shared<const Seed>(std::move(read))](StepBuilder& builder,
                                                                                    const Relation& aside) {
        const auto definition = [](const SeedColumn& column) { return column.sql + " " + column.type; };
        builder.addDdl(Purpose::Stage, {fmt::format("create table {} ({})", task.dialect().render(aside),
                                                    joinMapped(seed->columns, ", ", definition))});
        for (const std::string& values : seed->values)
            builder.add(Purpose::Stage, task.dialect().insertSeedRows(aside, values), Reading::RowsWritten);
    };
    return planSwap(task, session, build, job);
}

} // namespace daybook
