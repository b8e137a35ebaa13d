#include "planner/steps/parts.h"

#include "base/containers.h"
#include "base/text.h"
#include "sql/scanner.h"

#include <algorithm>
#include <set>

namespace daybook {
namespace {

bool keepsTransactionOpen(std::string_view statement, sql::Flavour flavour) {
    const auto first = sql::Scanner(statement, flavour).nextCode();
    return first && first->isAnyOf({"select", "with", "insert", "update", "delete", "merge", "replace"});
}

/// Earlier statements of the job may have changed anything, so the template looks afresh.
CompileRequest reached(const Task& task, CompileRequest request, const Live& live) {
    task.catalog().forget();
    request.catalog = &task.catalog();
    return withSession(std::move(request), live.session);
}

Part hookPart(const Task& task, const Hook& hook, const CompileRequest& request) {
    return [=](StepBuilder& builder, const Live* live) -> Result<> {
        TRY_ASSIGN(const Compiled rendered, renderTemplate(task.manifest(), task.index, hook.sql,
                                                           live ? reached(task, request, *live) : request));
        if (!live && rendered.isForecast())
            builder.defer();
        if (live)
            builder.resume();
        const sql::Flavour flavour = task.dialect().flavour();
        const auto statements = sql::splitStatements(rendered.sql, flavour);
        if (statements.empty())
            return {};
        builder.step.spoilsSession = true;
        builder.step.repeatable = false;
        const std::string whole(trim(rendered.sql));
        builder.add(Purpose::Hook, whole);
        if (!std::ranges::all_of(statements,
                                 [&](auto each) { return keepsTransactionOpen(each, flavour); }) &&
            !task.dialect().capabilities().transactionalDdl)
            builder.resume();
        return {};
    };
}

std::string runToken(const Task& task) {
    return digest(task.context->invocationId + task.node().id).substr(0, 12);
}

} // namespace

Part plainly(std::function<void(StepBuilder&)> write) {
    return [write = std::move(write)](StepBuilder& builder, const Live*) -> Result<> {
        write(builder);
        return {};
    };
}

void addHooks(Parts& parts, const Task& task, const std::vector<Hook>& hooks, bool inTransaction,
              const CompileRequest& request) {
    for (const Hook& hook : hooks)
        if (hook.transaction == inTransaction)
            parts.push_back(hookPart(task, hook, request));
}

void addCommit(Parts& parts, const Task& task, const std::vector<Hook>& postHooks,
               const CompileRequest& request) {
    addHooks(parts, task, postHooks, true, request);
    parts.push_back(plainly(&StepBuilder::commit));
    addHooks(parts, task, postHooks, false, request);
}

void addGrants(Parts& parts, const Task& task, RelationKind kind) {
    if (task.config().grants.empty() || !task.dialect().capabilities().grants)
        return;
    parts.emplace_back([task, kind](StepBuilder& builder, const Live* live) -> Result<> {
        const Grants& grants = task.config().grants;
        if (!live) {
            builder.defer();
            for (const auto& [privilege, grantees] : grants)
                builder.add(Purpose::Prepare, "-- " + privilege + " is granted to: " + join(grantees, ", "));
            return {};
        }
        TRY_ASSIGN(const Statements statements,
                   task.dialect().applyGrants(*live->session.connection, task.node().relation, kind, grants,
                                              live->session.stop));
        builder.addDdl(Purpose::Prepare, statements);
        return {};
    });
}

Result<> addGrantsStep(const Task& task, Job& job) {
    Parts parts;
    addGrants(parts, task, RelationKind::Table);
    if (parts.empty())
        return {};
    StepBuilder builder(task, task.node().relation);
    builder.step.order = Step::Order::Alone;
    builder.step.needs = Step::Needs::AnyBatch;
    builder.begin();
    parts.push_back(plainly(&StepBuilder::commit));
    TRY_ASSIGN(job.steps.emplace_back(), assemble(std::move(builder), std::move(parts)));
    return {};
}

Part renderModel(const Task& task, std::vector<CompileRequest> requests) {
    return [task, requests = std::move(requests)](StepBuilder& builder, const Live* live) -> Result<> {
        builder.selects.clear();
        for (const CompileRequest& request : requests) {
            TRY_ASSIGN(Compiled compiled, compileNode(task.manifest(), task.index,
                                                      live ? reached(task, request, *live) : request));
            if (!live && compiled.isForecast())
                builder.defer();
            builder.selects.push_back(std::move(compiled.sql));
        }
        if (live)
            builder.resume();
        return {};
    };
}

Result<std::string> renderHeader(const Task& task, const Session& session) {
    if (task.config().sqlHeader.empty())
        return {};
    TRY_ASSIGN(Compiled header, renderTemplate(task.manifest(), task.index, task.config().sqlHeader,
                                               withSession(task.request(), session)));
    return std::move(header.sql);
}

Result<Statements> prepareSchema(const Task& task, const Session& session) {
    Relation relation = task.node().relation;
    TRY_ASSIGN(const bool exists, task.catalog().schemaExists(*session.connection, relation, session.stop));
    if (!exists)
        return task.dialect().createSchema(relation);
    Statements drops;
    // A dead run's last statement may still be swapping its table in. Where that cannot be rolled back, wait
    // for its lock before touching the table.
    if ((task.resume || !task.deadTables.empty()) && task.dialect().capabilities().sessionLocks) {
        const Transaction wait = task.dialect().transaction(relation);
        drops = wait.begin;
        append(drops, wait.commit);
    }
    for (const std::string& table : task.deadTables) {
        relation.identifier = table;
        drops.push_back(task.dialect().drop(relation, RelationKind::Table));
    }
    return drops;
}

Statements createIndexes(const Dialect& dialect, const Relation& table, const std::vector<Index>& indexes) {
    Statements statements;
    for (const Index& index : indexes)
        append(statements, dialect.createIndex(table, index));
    return statements;
}

Relation asideRelation(const Task& task) {
    return suffixed(task.dialect(), task.node().relation, "__daybook_" + runToken(task));
}

Relation stageFor(const Task& task, std::string_view label) {
    const std::string name = "daybook_" + std::string(label);
    const bool shared = !task.dialect().capabilities().sessionStages;
    return task.dialect().stageRelation(task.node().relation, shared ? name + "_" + runToken(task) : name);
}

std::vector<Relation> viewsRebuiltLater(const Task& task) {
    std::vector<Relation> views;
    std::set<NodeIndex> seen;
    for (std::vector<NodeIndex> open{task.index}; !open.empty();) {
        const NodeIndex parent = open.back();
        open.pop_back();
        for (const NodeIndex child : task.manifest().children[parent]) {
            const Node& node = task.manifest().node(child);
            const bool rebuilt = node.config.materialized == "view" &&
                                 std::ranges::binary_search(task.context->selected, child);
            if ((!rebuilt && !node.isEphemeral()) || !seen.insert(child).second)
                continue;
            open.push_back(child);
            if (rebuilt)
                views.push_back(node.relation);
        }
    }
    return views;
}

} // namespace daybook
