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
    /// False for the default. A model that names its zone, even UTC, has its sessions put in it.
    bool isNamed() const { return m_named; }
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
    bool m_named = false;
};

} // namespace daybook
