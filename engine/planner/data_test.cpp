#include "planner/materializations.h"
#include "planner/steps/parts.h"

#include <fmt/format.h>

namespace daybook {

Result<> planDataTest(const Task& task, const Session& session, Job& job) {
    const Dialect& dialect = task.dialect();
    const TestConfig& test = task.config().test;
    const Relation& failures = task.node().relation;
    TRY_ASSIGN(std::string select, compileForJob(task, session, task.request(), job));
    if (test.limit)
        select += fmt::format("\nlimit {}", *test.limit);

    StepBuilder builder(task, failures);
    if (test.storeFailures) {
        TRY_ASSIGN(const Statements preparation, prepareSchema(task, session));
        builder.add(Purpose::Prepare, preparation);
        builder.add(Purpose::Prepare, dialect.drop(failures, RelationKind::Table));
        builder.add(Purpose::Stage, dialect.createTable(failures, select, {}));
        select = "select * from " + dialect.render(failures);
    }
    const auto flag = [&](const std::string& condition) {
        return fmt::format("case when {} {} then 1 else 0 end", test.failCalc, condition);
    };
    builder.add(
        Purpose::Check,
        fmt::format(
            "select {} as failures,\n    {} as should_warn,\n    {} as should_error\nfrom (\n{}\n) dbt_internal_test",
            test.failCalc, flag(test.warnIf), test.warnOnly ? "0" : flag(test.errorIf), select),
        Reading::TestResult);
    job.steps.push_back(std::move(builder.step));
    return {};
}

} // namespace daybook
