#pragma once

#include "base/result.h"
#include "base/time_zone.h"

#include <stdexcept>

namespace daybook::test {

/// The value of a result that the test needs to go on. Throws the error's text.
template <class T, class E>
T must(tl::expected<T, E> result) {
    if (!result)
        throw std::runtime_error(toText(result.error()));
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// Throws unless the text is a date or a time.
inline Instant utc(std::string_view text) {
    return TimeZone().instant(parseTime(text).value());
}

} // namespace daybook::test
