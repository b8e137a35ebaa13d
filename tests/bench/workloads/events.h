#pragma once

#include "harness/bench.h"
#include "harness/command.h"

namespace daybook::bench {

struct EventsShape {
    int days = 0;
    std::int64_t rowsPerDay = 0; ///< Before scaling.
    bool indexed = false;
    test::Engine engine = test::Engine::Postgres;
};

/// `$events` and `$products` stand for the two sources.
inline constexpr std::string_view rowByRow =
    "select e.id, e.user_id, p.category, e.amount * e.quantity as revenue, e.sold_at\n"
    "from (select * from $events) e\n"
    "left join $products p on p.product_id = e.product_id";

/// A warehouse at its default settings with sales from 1 January 2023 on, and a project whose model is
/// `target`. Hand-written SQL puts the same rows in `floor_target`.
class Events {
public:
    Events(const EventsShape& shape, const Options& options);

    void model(std::string_view config, std::string_view select) const;
    void microbatchModel(std::string_view select, std::string_view eventTime = "sold_at",
                         std::string_view grain = "day") const;
    /// `run`, over all the days.
    std::vector<std::string> runAllDays() const;

    /// Replaces the rows of `floor_target` that meet the condition, and makes the table if need be.
    Cost fillFloor(std::string_view select, std::string_view where) const;
    /// Statements in a new session, as a command would send them.
    Cost timeSql(const std::string& statements) const;
    /// Does now what the server would otherwise do in the background, during the next command.
    void settle(std::string_view table) const;
    void expectRowsOfFloor() const;

    /// The date of a day, counted from 0.
    static std::string date(int day);
    /// From the first day, inclusive, to the other, exclusive.
    static std::string between(std::string_view column, int first, int end);

    const EventsShape shape;
    const test::TestWarehouse warehouse;
    test::TestProject project{warehouse};
};

} // namespace daybook::bench
