#include "planner/steps/step_builder.h"

#include "base/containers.h"
#include "sql/scanner.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace daybook {
namespace {

using SharedParts = std::shared_ptr<const std::vector<Part>>;

void moveCleanupLast(std::vector<Statement>& statements) {
    const auto cleans = [](const Statement& statement) { return statement.purpose == Purpose::Cleanup; };
    std::vector<Statement> cleanup;
    std::ranges::copy_if(statements, std::back_inserter(cleanup), cleans);
    std::erase_if(statements, cleans);
    append(statements, cleanup);
}

Result<Step> assembleFrom(StepBuilder builder, const SharedParts& parts, std::size_t first,
                          const Live* live) {
    std::optional<std::pair<StepBuilder, std::size_t>> deferredAt;
    for (std::size_t i = first; i < parts->size(); ++i) {
        StepBuilder before = builder.continuation();
        TRY((*parts)[i](builder, i == first ? live : nullptr));
        if (builder.deferring() && !deferredAt)
            deferredAt.emplace(std::move(before), i);
    }
    moveCleanupLast(builder.step.statements);
    if (deferredAt)
        builder.step.rest = [parts, at = std::move(*deferredAt)](const Session& session,
                                                                 const Findings& findings) {
            const Live reached{session, findings};
            return assembleFrom(at.first, parts, at.second, &reached);
        };
    return std::move(builder.step);
}

} // namespace

StepBuilder::StepBuilder(const Task& task, const Relation& locked)
    : m_dialect(&task.dialect()), m_transaction(task.dialect().transaction(locked)) {
    step.rollback = m_transaction.rollback;
}

void StepBuilder::add(Purpose purpose, std::string sql, Reading reading) {
    step.statements.push_back({std::move(sql), purpose, reading, m_deferring});
}

void StepBuilder::add(Purpose purpose, const Statements& statements, Reading reading) {
    for (const std::string& sql : statements)
        add(purpose, sql, &sql == &statements.back() ? reading : Reading::None);
}

void StepBuilder::addDdl(Purpose purpose, const Statements& statements, Reading reading) {
    if (!statements.empty() && !step.statements.empty() && step.statements.back().purpose == Purpose::Begin &&
        step.statements.back().sql == "begin" && step.statements.back().deferred == m_deferring)
        step.statements.pop_back(); // it would only be committed empty
    add(purpose, statements, reading);
    if (!statements.empty())
        resume();
}

void StepBuilder::addQuery(Purpose purpose, const std::string& header, Statements statements,
                           Reading reading) {
    const auto headers = sql::splitStatements(header, m_dialect->flavour());
    if (m_dialect->capabilities().scripts && !headers.empty()) {
        statements.front() =
            std::string(sql::withoutTerminator(header, m_dialect->flavour())) + ";\n" + statements.front();
    } else {
        addDdl(Purpose::Prepare, Statements(headers.begin(), headers.end()));
        step.spoilsSession = step.spoilsSession || !headers.empty();
    }
    add(purpose, statements, reading);
}

void StepBuilder::addRefusal(std::string countSql, std::string what) {
    add(Purpose::Check, std::move(countSql), Reading::Refusal);
    step.statements.back().refusal = std::move(what);
}

void StepBuilder::addAlterations(const Statements& statements) {
    for (const std::string& sql : statements) {
        add(Purpose::Write, sql);
        step.statements.back().alters = true;
    }
    if (!statements.empty())
        resume();
}

void StepBuilder::addFollowUp(Reading reading, std::string sql) {
    const bool writes = reading == Reading::KeysRemoved || reading == Reading::KeysYielded;
    step.followUps.push_back(
        {std::move(sql), writes ? Purpose::Write : Purpose::Check, reading, m_deferring});
}

void StepBuilder::begin() {
    if (!std::exchange(m_begun, true))
        add(Purpose::Begin, m_transaction.begin);
}

void StepBuilder::beginBeforeStaging() {
    if (m_dialect->capabilities().stagesInTransaction)
        begin();
}

void StepBuilder::resume() {
    const Capabilities can = m_dialect->capabilities();
    if (m_begun && can.transactions && !can.transactionalDdl)
        add(Purpose::Begin, "begin");
}

void StepBuilder::commit() {
    const std::size_t first = step.statements.size();
    if (std::exchange(m_begun, false))
        add(Purpose::Commit, m_transaction.commit);
    const auto lastWrite =
        std::ranges::find(step.statements | std::views::reverse, Purpose::Write, &Statement::purpose);
    if (first < step.statements.size())
        step.statements[first].lands = true;
    else if (lastWrite != step.statements.rend())
        lastWrite->lands = true;
}

StepBuilder StepBuilder::continuation() {
    std::vector<Statement> written = std::exchange(step.statements, {});
    StepBuilder copy = *this;
    step.statements = std::move(written);
    return copy;
}

Result<Step> assemble(StepBuilder builder, std::vector<Part> parts) {
    return assembleFrom(std::move(builder), std::make_shared<const std::vector<Part>>(std::move(parts)), 0,
                        nullptr);
}

} // namespace daybook
