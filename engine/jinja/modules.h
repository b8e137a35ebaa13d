#pragma once

#include "base/time_zone.h"
#include "jinja/object.h"

namespace daybook::jinja {

/// Python's `datetime`, `pytz`, `re` and `itertools`, as attributes. Immutable, so any thread may use it.
/// `now()` and `today()` ask Context::now. The local zone is UTC.
const Value& modules();

/// Python's date; a naive datetime; and one that knows its zone.
Value dateValue(WallTime day);
Value datetimeValue(WallTime time);
Value datetimeValue(Instant time, const TimeZone& zone = {});
/// With a fixed offset if it has one, else naive.
Value datetimeValue(const WrittenTime& time);

/// What a date or a datetime holds; nullopt for any other value.
std::optional<WrittenTime> timeOf(const Value& value);

/// Python's strftime.
std::string formatTime(const WrittenTime& time, std::string_view format, std::string_view zoneName = {});

} // namespace daybook::jinja
