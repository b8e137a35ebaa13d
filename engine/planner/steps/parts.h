#pragma once

#include "planner/steps/step_builder.h"

/// The parts that every materialization puts round its own.
namespace daybook {

using Parts = std::vector<Part>;

/// A part that never needs the live warehouse, and cannot fail.
Part plainly(std::function<void(StepBuilder&)> write);

/// Adds a part for each of the hooks that run in, or outside, the transaction.
void addHooks(Parts& parts, const Task& task, const std::vector<Hook>& hooks, bool inTransaction,
              const CompileRequest& request);

/// Adds the post-hooks in the transaction, the commit, and the post-hooks outside it.
void addCommit(Parts& parts, const Task& task, const std::vector<Hook>& postHooks,
               const CompileRequest& request);

/// Adds a part for the node's grants, if it has any.
void addGrants(Parts& parts, const Task& task, RelationKind kind);

/// Adds a last step for the grants of a table that was built in several, if it has any.
Result<> addGrantsStep(const Task& task, Job& job);

/// Renders the model into `StepBuilder::selects`, once for each request; when reached, if it asks the
/// warehouse.
Part renderModel(const Task& task, std::vector<CompileRequest> requests);

/// The model's sql_header, rendered.
Result<std::string> renderHeader(const Task& task, const Session& session);

/// Makes the node's schema if it is missing, and drops what dead runs left there.
Result<Statements> prepareSchema(const Task& task, const Session& session);

Statements createIndexes(const Dialect& dialect, const Relation& table, const std::vector<Index>& indexes);

/// A name beside the node's table that no other run uses.
Relation asideRelation(const Task& task);

/// The stage for the node's rows. The label tells apart those of its steps that run at once.
Relation stageFor(const Task& task, std::string_view label);

/// The views that depend on the node and that this run makes again.
std::vector<Relation> viewsRebuiltLater(const Task& task);

} // namespace daybook
