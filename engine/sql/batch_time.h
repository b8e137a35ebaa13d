#pragma once

#include "sql/proof.h"

namespace daybook::sql {

/// A value that is known to lie in the batch whose input rows made its row.
struct BatchTime {
    TimeType type = TimeType::Unknown;
    bool mayBeNull = false;
    /// An instant made from a wall-clock time in some other zone. It lies in the batch only once turned back.
    bool displaced = false;
    /// Which item of the FROM clause it comes from, or -1 if it may come from several.
    int source = -1;
};

using MaybeTime = std::optional<BatchTime>;

/// What conversions do to a time on one query's warehouse and timeline. Each gives nullopt where the result
/// might lie in another batch.
class TimeRules {
public:
    explicit TimeRules(const BatchQuery& query) : m_query(query) {}

    MaybeTime converted(BatchTime time, TimeType to) const;
    /// To a unit such as `day`, keeping its type.
    MaybeTime truncated(BatchTime time, std::string_view unit) const;
    /// PostgreSQL's AT TIME ZONE.
    MaybeTime atZone(BatchTime time, std::string_view zone) const;
    /// One of the two, in the type that the warehouse finds for both.
    MaybeTime either(const MaybeTime& a, const MaybeTime& b) const;
    /// The time, in the type that the warehouse finds for it and a value of which nothing is known.
    MaybeTime besideUnknown(const MaybeTime& time) const;

    Flavour flavour() const { return m_query.flavour; }
    bool inUtc() const { return m_query.timeline.zone.isUtc(); }

private:
    /// Whether the session reads an instant as the wall-clock time that the timeline does.
    bool sessionReadsInstants() const;
    /// Whether a wall-clock time names one batch, as it does not in the repeated hour of a clock change.
    bool wallClockIsExact() const;

    const BatchQuery& m_query;
};

} // namespace daybook::sql
