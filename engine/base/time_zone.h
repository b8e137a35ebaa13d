#pragma once

#include "base/clock.h"
#include "base/result.h"

#include <memory>

namespace daybook {

/// An IANA time zone. Cheap to copy, and safe to share between threads. The default is UTC.
class TimeZone {
public:
    static Result<TimeZone> named(std::string_view name);

    std::string name() const;
    bool isUtc() const { return !m_rules; }
    std::chrono::seconds offsetAt(Instant time) const;
    WallTime wallTime(Instant time) const;
    /// A repeated time gives its first occurrence; a skipped one gives the moment of the clock change.
    Instant instant(WallTime time) const;
    /// By its own offset where it has one, else as a time in this zone.
    Instant instant(const WrittenTime& time) const;

    bool operator==(const TimeZone& other) const { return name() == other.name(); }

private:
    struct Rules;
    std::shared_ptr<const Rules> m_rules;
};

} // namespace daybook
