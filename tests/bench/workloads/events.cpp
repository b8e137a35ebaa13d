#include "events.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook::bench {

namespace {

using test::Engine;

/// A relation of the numbers `g` from 0 to before `count`.
std::string series(Engine engine, std::int64_t count) {
    switch (engine) {
    case Engine::Postgres: return fmt::format("generate_series(0::bigint, {}) g", count - 1);
    case Engine::MariaDb: return fmt::format("(select seq as g from seq_0_to_{}) numbers", count - 1);
    default:
        return fmt::format(
            "(with recursive n(g) as (select 0 union all select g + 1 from n where g < {}) select g from n)",
            count - 1);
    }
}

std::string timeOfSale(Engine engine, std::int64_t rowsPerDay) {
    const char* pattern =
        engine == Engine::Postgres  ? "timestamp '{}' + (g * 86400 / {}) * interval '1 second'"
        : engine == Engine::MariaDb ? "cast('{}' as datetime) + interval (g * 86400 div {}) second"
                                    : "datetime('{}', (g * 86400 / {}) || ' seconds')";
    return fmt::format(fmt::runtime(pattern), Events::date(0), rowsPerDay);
}

} // namespace

Events::Events(const EventsShape& eventsShape, const Options& options)
    : shape(eventsShape), warehouse(shape.engine, test::Tuning::Defaults) {
    const std::int64_t perDay = options.scaled(shape.rowsPerDay);
    warehouse.execute(fmt::format(
        "create table products as select g as product_id, {} as category from {};"
        "create table events as select g as id, (g * 7919) % 5000 as user_id, (g * 31) % 200 as product_id,"
        " 1 + g % 5 as quantity, cast((g * 37) % 10000 / 100.0 as decimal(10, 2)) as amount, {} as sold_at from {}",
        shape.engine == Engine::MariaDb ? "concat('category ', g % 12)" : "'category ' || (g % 12)",
        series(shape.engine, 200), timeOfSale(shape.engine, perDay),
        series(shape.engine, shape.days * perDay)));
    if (shape.indexed)
        warehouse.execute("create index events_by_time on events (sold_at)");
    // These two have no hash join.
    if (shape.engine != Engine::Postgres)
        warehouse.execute("create index products_by_id on products (product_id)");
    settle("events");
    settle("products");
    project.source("events", "sold_at");
    project.source("products");
}

void Events::model(std::string_view config, std::string_view select) const {
    const std::string body = replaceAll(replaceAll(select, "$events", "{{ source('raw', 'events') }}"),
                                        "$products", "{{ source('raw', 'products') }}");
    project.model("target",
                  fmt::format("{{{{ config(materialized='incremental', {}) }}}}\n\n{}\n", config, body));
}

/// dbt's PostgreSQL adapter refuses a microbatch model without a unique_key.
void Events::microbatchModel(std::string_view select, std::string_view eventTime,
                             std::string_view grain) const {
    model(
        fmt::format(
            "incremental_strategy='microbatch', batch_size='{}', begin='{}', event_time='{}', unique_key='id'",
            grain, date(0), eventTime),
        select);
}

std::vector<std::string> Events::runAllDays() const {
    return {"run", "--event-time-start", date(0), "--event-time-end", date(shape.days)};
}

Cost Events::fillFloor(std::string_view select, std::string_view where) const {
    return timeSql(
        fmt::format("create table if not exists floor_target as {0} limit 0;"
                    "begin; delete from floor_target where {1}; insert into floor_target {0}; commit",
                    replaceAll(select, "$", ""), where));
}

Cost Events::timeSql(const std::string& statements) const {
    return {secondsOf([&] {
        const auto connection = warehouse.connect();
        for (const std::string_view statement : split(statements, ";"))
            test::must(connection->execute(statement));
    })};
}

void Events::settle(std::string_view table) const {
    if (shape.engine == Engine::Postgres) {
        warehouse.execute(fmt::format("vacuum analyze {}", table));
        warehouse.execute("checkpoint");
    } else {
        warehouse.execute(
            fmt::format("analyze {}{}", shape.engine == Engine::MariaDb ? "table " : "", table));
    }
}

/// The floor's rows are all different, so none missing and none more means the same rows.
void Events::expectRowsOfFloor() const {
    const std::int64_t missing = warehouse.number(
        "select count(*) from (select * from floor_target except select * from target) missing");
    const std::int64_t rows = warehouse.count("target");
    if (missing != 0 || rows != warehouse.count("floor_target") || rows == 0)
        throw std::runtime_error(
            fmt::format("the table has {}, and lacks {} of the floor's", counted(rows, "row"), missing));
}

std::string Events::date(int day) {
    return dateText(parseTime("2023-01-01")->wall + std::chrono::days(day));
}

std::string Events::between(std::string_view column, int first, int end) {
    return fmt::format("{0} >= '{1}' and {0} < '{2}'", column, date(first), date(end));
}

} // namespace daybook::bench
