#pragma once

#include "planner/context.h"

namespace daybook {

/// Writes a step's statements in order, and keeps its transaction right for the warehouse.
class StepBuilder {
public:
    /// `locked` is the table whose other writers must wait for the transaction.
    StepBuilder(const Task& task, const Relation& locked);

    Step step;
    /// The model's queries, once a part has rendered them, for the parts that follow.
    std::vector<std::string> selects;

    void add(Purpose purpose, std::string sql, Reading reading = Reading::None);
    /// The reading is that of the last.
    void add(Purpose purpose, const Statements& statements, Reading reading = Reading::None);
    /// For statements that may commit: the transaction is then begun again, with its lock still held.
    void addDdl(Purpose purpose, const Statements& statements, Reading reading = Reading::None);
    /// `statements` make a relation from the model's query, and may need its sql_header.
    void addQuery(Purpose purpose, const std::string& header, Statements statements,
                  Reading reading = Reading::None);
    /// The step fails if the count is not zero: "the model gave 3 rows " and then `what`.
    void addRefusal(std::string countSql, std::string what);
    /// Changes the table's columns, once the checks have passed.
    void addAlterations(const Statements& statements);
    void addFollowUp(Reading reading, std::string sql);

    /// Does nothing where the transaction has begun.
    void begin();
    /// Begins it only if the warehouse can stage rows within it.
    void beginBeforeStaging();
    /// For after SQL that may have committed.
    void resume();
    void commit();

    /// From here on, the statements are a forecast. A part that needs the live warehouse calls this first.
    void defer() { m_deferring = true; }
    bool deferring() const { return m_deferring; }
    /// A builder in the same state, with no statements yet.
    StepBuilder continuation();

private:
    const Dialect* m_dialect;
    Transaction m_transaction;
    bool m_begun = false;
    bool m_deferring = false;
};

/// The warehouse as it stands once the statements before a part have run.
struct Live {
    const Session& session;
    const Findings& findings;
};

/// Writes some of a step's statements. It is first given no Live; if it then defers, it is called again with
/// one when the run reaches it. Parts outlive planning, so they capture by value.
using Part = std::function<Result<>(StepBuilder& builder, const Live* live)>;

Result<Step> assemble(StepBuilder builder, std::vector<Part> parts);

} // namespace daybook
