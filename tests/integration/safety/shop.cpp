#include "shop.h"

#include "base/text.h"

#include <QThread>
#include <fmt/format.h>

namespace daybook::test {

Shop::Shop() {
    sql(fmt::format("create table t (id integer, ts {}, v bigint)", warehouse.timestampType()));
    sql("insert into t values " + joinMapped(allIds, ", ", [](std::int64_t id) {
            return fmt::format("({}, '2024-10-0{} {}:00:00', 0)", id, id / 10, id % 10 == 1 ? "00" : "12");
        }));
    project.source("t", "ts");
    project.now = "2024-10-05 18:00:00";
}

void Shop::model(std::string_view select, std::string_view config, std::string_view name) const {
    std::string arguments = "materialized='incremental', incremental_strategy='microbatch'";
    for (const std::string_view preset : {"event_time='ts'", "batch_size='day'", "begin='2024-10-01'"}) {
        if (config.find(preset.substr(0, preset.find('\''))) == std::string_view::npos)
            arguments += fmt::format(", {}", preset);
    }
    project.model(name, fmt::format("{{{{ config({}{}{}) }}}}\n{}", arguments, config.empty() ? "" : ", ",
                                    config, replaceAll(select, "$t", "{{ source('raw', 't') }}")));
}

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

void Shop::poison(int id) const {
    sql(fmt::format("update t set v = -9223372036854775807 - 1 where id = {}", id));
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

std::string messages(const RunSummary& run) {
    return joinMapped(run.jobs, "\n", [](const JobFinished& job) { return job.message; });
}

std::string heldBatches(const RunSummary& run) {
    return joinMapped(run.held, " ", [](const auto& held) { return batchListText(held.second, Timeline()); });
}

std::string notes(const Plan& plan) {
    return joinMapped(plan.jobs, "\n", [](const Job& job) {
        return joinMapped(job.notes, "\n", [](const Note& note) { return note.text; });
    });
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
