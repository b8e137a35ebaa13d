#include "jinja/builtins/builtins.h"
#include "jinja/builtins/namespace.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/budget.h"
#include "jinja/tokens.h"

namespace daybook::jinja {
namespace {

class Cycler final : public Object {
public:
    explicit Cycler(List items) : m_items(Value::tuple(std::move(items))) {}

    std::string_view typeName() const override { return "Cycler"; }
    std::vector<const Value*> held() const override { return {&m_items}; }

    Result<Value> attribute(std::string_view name) override {
        if (name == "next")
            return method([this](Render&, const Arguments&) { return itemAt(m_position++); });
        if (name == "reset")
            return method([this](Render&, const Arguments&) {
                m_position = 0;
                return Value::none();
            });
        return name == "current" ? itemAt(m_position) : name == "items" ? m_items : Value();
    }

private:
    Value itemAt(std::size_t position) const { return m_items.asList()[position % m_items.asList().size()]; }

    Value m_items;
    std::size_t m_position = 0;
};

Value makeRange(const Call& call) {
    constexpr std::int64_t sandboxLimit = 100'000;
    const auto [first, second, third] = call.bind({"start", "stop", "step"}, 1);
    const std::int64_t start = second.isMissing() ? 0 : integerOf(first);
    const std::int64_t stop = integerOf(orDefault(second, first));
    const std::int64_t step = integerOf(orDefault(third, 1));
    if (step == 0)
        raise("The step of range() cannot be zero");
    const std::int64_t count =
        negate(calculate(Operator::FloorDivide, calculate(Operator::Subtract, start, stop), step)).asInt();
    if (count > sandboxLimit)
        raise("As in dbt, range() gives at most 100,000 numbers");
    List numbers;
    numbers.reserve(std::max<std::int64_t>(count, 0));
    for (std::int64_t i = 0; i < count; ++i)
        numbers.emplace_back(start + i * step);
    Budget::spend(numbers.size() / 8);
    return {std::move(numbers), Flavour::Range};
}

Value makeCycler(const Call& call) {
    if (call.arguments.positional.empty())
        raise("cycler() needs some values");
    return std::make_shared<Cycler>(call.arguments.positional);
}

Value makeJoiner(const Call& call) {
    const Value separator = orDefault(call.bind({"sep"})[0], ", ").str();
    return function([separator, used = false](Render&, const Arguments&) mutable {
        return std::exchange(used, true) ? separator : Value("");
    });
}

constexpr Builtin globalList[] = {
    {"cycler", makeCycler},
    {"dict", [](const Call& call) -> Value { return toDict(call.arguments); }},
    {"joiner", makeJoiner},
    {"namespace",
     [](const Call& call) -> Value { return std::make_shared<Namespace>(toDict(call.arguments)); }},
    {"range", makeRange},
};

} // namespace

const Dict& globals() {
    static const Dict functions = functionsOf(globalList);
    return functions;
}

const BuiltinTable& filters() {
    static const BuiltinTable table{valueFilters(), textFilters(), htmlFilters(), sequenceFilters()};
    return table;
}

std::vector<std::string_view> filterNames() {
    return filters().names();
}

} // namespace daybook::jinja
