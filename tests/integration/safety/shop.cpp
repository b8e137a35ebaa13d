#include "shop.h"

#include "base/text.h"

#include <QThread>
#include <fmt/format.h>

namespace daybook::test {

void Shop::build(std::string_view select, std::string_view config) const {
    model(select, config);
    if (const RunSummary run = project.run(); run.outcome != Outcome::Succeeded)
        throw std::runtime_error("the first build did not succeed: " + messages(run));
}

RunRequest Shop::backfillOf(std::string batches) {
    return {.command = Command::Backfill, .selection = {.select = {"m"}}, .batchList = std::move(batches)};
}

RunSummary Shop::backfill(int first, int last, bool allowDelete) const {
    RunRequest request = backfillOf(fmt::format("2024-10-{:02}..2024-10-{:02}", first, last));
    request.allowDelete = allowDelete;
    return project.run(request);
}

Ids Shop::ids(std::string_view where, std::string_view table) const {
    Ids found;
    for (const std::string& row :
         warehouse.rows(fmt::format("select id from {} where {} order by id", table, where)))
        found.push_back(parseInteger(row).value_or(-1));
    return found;
}

std::string Shop::shifted(int hours) const {
    return on(Engine::Sqlite) ? fmt::format("datetime(ts, '{} hours')", hours)
                              : fmt::format("ts + interval '{}' hour", hours);
}

std::string Shop::dayOf(std::string_view time) const {
    return on(Engine::Sqlite) ? fmt::format("date({})", time) : fmt::format("cast({} as date)", time);
}

std::string heldBatches(const RunSummary& run) {
    return joinMapped(run.held, " ", [](const auto& held) { return batchListText(held.second, Timeline()); });
}

bool eventually(const std::function<bool()>& condition) {
    for (const QDeadlineTimer deadline(std::chrono::minutes(1)); !deadline.hasExpired();
         QThread::msleep(10)) {
        if (condition())
            return true;
    }
    return false;
}

} // namespace daybook::test
