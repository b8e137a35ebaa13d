#pragma once

#include "base/clock.h"
#include "jinja/python/builtin.h"

namespace daybook::jinja {

/// Python's timedelta.
class TimeDelta final : public Object {
public:
    explicit TimeDelta(Duration length) : m_length(length) {}

    Duration length() const { return m_length; }

    std::string_view typeName() const override { return "timedelta"; }
    Result<Value> attribute(std::string_view name) override;
    bool truthy() const override { return m_length.count() != 0; }
    std::string str() const override;
    std::string repr() const override;
    std::partial_ordering compare(const Value& other) const override;
    std::size_t hash() const override { return std::hash<std::int64_t>()(m_length.count() / 1001); }
    Result<Value> arithmetic(Operator op, const Value& other, bool reversed) const override;

private:
    /// Days, seconds and microseconds; only the first may be negative.
    std::array<std::int64_t, 3> fields() const;

    Duration m_length;
};

Value timeDeltaValue(Duration length);
Value constructTimeDelta(const Call& call);

} // namespace daybook::jinja
