#pragma once

#include "base/text.h"
#include "support/warehouse.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::test {

using testing::ElementsAre;
using testing::HasSubstr;

class DialectTest : public testing::Test {
protected:
    explicit DialectTest(Engine engine) : warehouse(engine) {}

    void run(const Statements& statements) const {
        for (const std::string& statement : statements)
            warehouse.execute(statement);
    }

    /// Runs the statements as a run would, and gives the error if there is one.
    std::string underLock(const Statements& statements) const {
        const Transaction transaction = dialect.transaction(live);
        run(transaction.begin);
        for (const std::string& statement : statements) {
            if (const SqlResult result = connection.execute(statement); !result) {
                run(transaction.rollback);
                return result.error().message;
            }
        }
        run(transaction.commit);
        return "";
    }

    std::string rebuild(std::string_view select, const std::vector<Relation>& rebuiltLater = {}) const {
        const Relation built = warehouse.relation("built");
        run({dialect.drop(built, RelationKind::Table)});
        run(dialect.createTable(built, select, {}));
        return underLock(dialect.swapTable(live, RelationKind::Table, built, rebuiltLater, {}));
    }

    Merge staged(std::string_view select) const {
        const Relation stage = dialect.stageRelation(live, "stage");
        run(dialect.createStage(stage, select, {}));
        return {
            .table = live, .stage = stage, .columns = {"id", "v"}, .updateColumns = {"v"}, .keys = {"id"}};
    }

    TestWarehouse warehouse;
    const Dialect& dialect = *warehouse.dialect();
    Connection& connection = warehouse.connection();
    const Relation live = warehouse.relation("t");
};

} // namespace daybook::test
