#include "integration/contract/contract.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook::test {

Contract::Contract(Engine engine) : warehouse(engine) {
    std::vector<std::string> rows;
    for (int id = 1; id <= 10; ++id)
        rows.push_back(fmt::format("({0}, '2024-04-0{1}', '2024-04-0{1} {2:02}:00:00', 1)", id, (id + 1) / 2,
                                   id % 2 ? 0 : 12));
    warehouse.execute(
        fmt::format("create table events (id integer, created_on date, created_at {}, amount integer);"
                    "insert into events values {}",
                    warehouse.timestampType(), join(rows, ", ")));
    project.source("events");
    project.now = "2024-04-05 18:00:00";
}

std::string Contract::run(const RunRequest& request, Outcome expected) {
    sent.clear();
    summary = project.run(request, [&](const RunEvent& event) {
        if (const auto* statement = std::get_if<StatementFinished>(&event))
            sent.push_back(statement->sql);
    });
    EXPECT_EQ(outcomeName(summary.outcome), outcomeName(expected)) << messages(summary);
    return messages(summary);
}

std::string Contract::content(std::string_view table) const {
    const auto rows =
        warehouse.rows("select id, amount from " + warehouse.table(table) + " order by id, amount");
    return replaceAll(join(rows, " "), "|", ":");
}

} // namespace daybook::test
