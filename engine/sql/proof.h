#pragma once

#include "batch/timeline.h"
#include "sql/flavour.h"

#include <vector>

namespace daybook::sql {

/// How a time column is held, which decides what casts and truncation do to it.
enum class TimeType { Unknown, Date, WallClock, Instant };

/// A relation that stands in the query by a bare, made-up name, in place of its filtered subquery.
struct FilteredInput {
    std::string name;
    std::string timeColumn; ///< As the input's event_time config has it.
    TimeType timeType = TimeType::Unknown;
    std::vector<std::string> columns; ///< Empty if not known.
};

/// A relation that the query reads whole, by a made-up name, so that its columns can be told apart.
struct WholeInput {
    std::string name;
    std::vector<std::string> columns; ///< Empty if not known.
};

struct BatchQuery {
    std::string select;
    Flavour flavour = Flavour::Postgres;
    std::vector<FilteredInput> filtered;
    std::vector<WholeInput> whole;
    std::string eventTime; ///< The output's time column.
    std::string table;     ///< The model's own identifier, since SQL that spells it out reads `this` unseen.
    Timeline timeline;
    /// Whether the session's zone is known to be the timeline's, so that a cast of an instant nests in a
    /// batch.
    bool sessionInZone = false;
};

/// What a model's SQL proves about its batches. Whatever cannot be parsed or understood is unproved.
struct Proof {
    /// Each output row's time lies in the batch of a filtered input's row that made it.
    bool timeTraced = false;
    /// One query over adjacent batches gives the rows that a query a batch gives, each dated in the batch
    /// that would have made it, or NULL. With no filtered input: the query gives the same rows whenever it is
    /// run.
    bool mergeable = false;
    /// There is one filtered input, and each of its rows gives exactly one output row.
    bool rowForRow = false;
    /// Rows are grouped or made distinct somewhere, or may be, so that values can change while counts stay.
    bool aggregates = true;
    /// It names BatchQuery::table, so that a batch may depend on those before it.
    bool readsItself = false;
    /// Why it is not mergeable, as a clause for the plan: "row_number() is not partitioned by sold_at".
    std::string obstacle;
};

Proof prove(const BatchQuery& query);

} // namespace daybook::sql
