#include "jinja/modules/timedelta.h"

#include "jinja/modules/parts.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"

#include <algorithm>
#include <cmath>

namespace daybook::jinja {
namespace {

constexpr std::string_view deltaFields[] = {"days", "seconds", "microseconds"};

Value deltaOfMicroseconds(const Value& count) {
    return timeDeltaValue(
        Duration(count.isFloat() ? truncated(std::nearbyint(count.asFloat())) : count.asInt()));
}

Value totalSeconds(const Call& call) {
    return static_cast<double>(call.self.as<TimeDelta>()->length().count()) / 1e6;
}

constexpr Builtin deltaMethods[] = {{"total_seconds", totalSeconds}};

} // namespace

std::array<std::int64_t, 3> TimeDelta::fields() const {
    const auto days = std::chrono::floor<std::chrono::days>(m_length);
    const std::int64_t rest = (m_length - days).count();
    return {days.count(), rest / 1'000'000, rest % 1'000'000};
}

Result<Value> TimeDelta::attribute(std::string_view name) {
    const auto* field = std::ranges::find(deltaFields, name);
    return field != std::end(deltaFields) ? fields()[field - deltaFields]
                                          : boundMethod(*this, deltaMethods, name);
}

std::string TimeDelta::str() const {
    const auto [days, seconds, microseconds] = fields();
    return fmt::format("{}{}:{:02}:{:02}{}",
                       days ? fmt::format("{} day{}, ", days, std::abs(days) == 1 ? "" : "s") : "",
                       seconds / 3600, seconds / 60 % 60, seconds % 60,
                       microseconds ? fmt::format(".{:06}", microseconds) : "");
}

std::string TimeDelta::repr() const {
    std::string given;
    for (std::size_t i = 0; i < std::size(deltaFields); ++i)
        if (fields()[i] != 0)
            given += fmt::format("{}{}={}", given.empty() ? "" : ", ", deltaFields[i], fields()[i]);
    return fmt::format("datetime.timedelta({})", given.empty() ? "0" : given);
}

std::partial_ordering TimeDelta::compare(const Value& other) const {
    const auto* delta = other.as<TimeDelta>();
    return delta ? m_length <=> delta->m_length : std::partial_ordering::unordered;
}

Result<Value> TimeDelta::arithmetic(Operator op, const Value& other, bool reversed) const {
    const bool divides = op == Operator::Divide || op == Operator::FloorDivide;
    if (const auto* delta = other.as<TimeDelta>();
        delta && op != Operator::Multiply && op != Operator::Power) {
        const Value result = calculate(op, m_length.count(), delta->m_length.count());
        return divides ? result : deltaOfMicroseconds(result);
    }
    if (other.isNumber() && (op == Operator::Multiply || (divides && !reversed)))
        return deltaOfMicroseconds(calculate(op, m_length.count(), other));
    return Value();
}

Value timeDeltaValue(Duration length) {
    constexpr std::chrono::years longest(100'000);
    if (length > longest || length < -longest)
        raise("A timedelta is too long");
    return std::make_shared<TimeDelta>(length);
}

Value constructTimeDelta(const Call& call) {
    constexpr std::int64_t second = 1'000'000;
    constexpr std::int64_t day = 86'400 * second;
    constexpr std::int64_t units[] = {day, second, 1, 1000, 60 * second, 3600 * second, 7 * day};
    const auto counts =
        call.bind({"days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"});
    Value total = 0;
    for (std::size_t i = 0; i < counts.size(); ++i)
        if (!counts[i].isMissing()) {
            numberOf(counts[i]);
            total = calculate(Operator::Add, total, calculate(Operator::Multiply, counts[i], units[i]));
        }
    return deltaOfMicroseconds(total);
}

} // namespace daybook::jinja
