#include "base/clock.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

/// Takes fields from the front of a time's text.
struct TimeScanner {
    std::string_view rest;

    bool skip(std::string_view anyOf) {
        if (rest.empty() || anyOf.find(rest.front()) == std::string_view::npos)
            return false;
        rest.remove_prefix(1);
        return true;
    }

    bool number(std::size_t digits, int max, int& value) {
        if (rest.size() < digits || rest.front() == '-')
            return false;
        const auto parsed = parseInteger(rest.substr(0, digits));
        if (!parsed || *parsed > max)
            return false;
        rest.remove_prefix(digits);
        value = static_cast<int>(*parsed);
        return true;
    }

    std::optional<Duration> timeOfDay() {
        int hour = 0;
        int minute = 0;
        int second = 0;
        if (!number(2, 23, hour) || (skip(":") && !number(2, 59, minute)) ||
            (skip(":") && !number(2, 59, second)))
            return std::nullopt;
        Duration time = std::chrono::seconds((hour * 60 + minute) * 60 + second);
        if (skip("."))
            for (int scale = 100000, digit = 0; number(1, 9, digit); scale /= 10)
                time += Duration(digit * scale);
        return time;
    }

    std::optional<std::chrono::seconds> offset() {
        if (skip("Zz"))
            return std::chrono::seconds(0);
        const int sign = rest.starts_with('-') ? -1 : 1;
        int hours = 0;
        int minutes = 0;
        if (!skip("+-") || !number(2, 23, hours) || ((skip(":") || !rest.empty()) && !number(2, 59, minutes)))
            return std::nullopt;
        return std::chrono::minutes(sign * (hours * 60 + minutes));
    }
};

} // namespace

Instant systemNow() {
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

std::optional<WrittenTime> parseTime(std::string_view text) {
    TimeScanner scanner{trim(text)};
    int year = 0;
    int month = 0;
    int day = 0;
    if (!scanner.number(4, 9999, year) || !scanner.skip("-") || !scanner.number(2, 12, month) ||
        !scanner.skip("-") || !scanner.number(2, 31, day))
        return std::nullopt;
    const auto date = std::chrono::year(year) / month / day;
    if (!date.ok())
        return std::nullopt;
    WrittenTime time{.wall = std::chrono::local_days(date)};
    if (scanner.skip(" Tt")) {
        const auto timeOfDay = scanner.timeOfDay();
        if (!timeOfDay)
            return std::nullopt;
        time.wall += *timeOfDay;
        if (!scanner.rest.empty()) {
            time.offset = scanner.offset();
            if (!time.offset)
                return std::nullopt;
        }
    }
    return scanner.rest.empty() ? std::optional(time) : std::nullopt;
}

std::string dateText(WallTime time) {
    const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(time));
    return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string timeText(WallTime time) {
    const std::chrono::hh_mm_ss clock(time - std::chrono::floor<std::chrono::days>(time));
    return fmt::format("{} {:02}:{:02}:{:02}", dateText(time), clock.hours().count(), clock.minutes().count(),
                       clock.seconds().count());
}

std::string utcText(Instant time) {
    return replaceAll(timeText(WallTime(time.time_since_epoch())), " ", "T") + "Z";
}

std::string offsetText(std::chrono::seconds offset) {
    const auto minutes = std::abs(offset.count()) / 60;
    return fmt::format("{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

} // namespace daybook
