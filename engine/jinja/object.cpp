#include "jinja/object.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::jinja {
namespace {

class Function : public Object {
public:
    Function(NativeFunction body, Value owner) : m_body(std::move(body)), m_owner(std::move(owner)) {}

    std::string_view typeName() const override { return "function"; }
    bool isCallable() const override { return true; }
    std::vector<const Value*> held() const override { return {&m_owner}; }
    Result<Value> call(Render& render, const Arguments& arguments) override {
        return m_body(render, arguments);
    }

private:
    NativeFunction m_body;
    Value m_owner;
};

class Record : public Object {
public:
    Record(std::string typeName, Dict attributes)
        : m_typeName(std::move(typeName)), m_attributes(std::move(attributes)) {}

    std::string_view typeName() const override { return m_typeName; }
    Result<Value> attribute(std::string_view name) override { return m_attributes.get(name); }

private:
    std::string m_typeName;
    Dict m_attributes;
};

} // namespace

Value Arguments::keyword(std::string_view name) const {
    for (const auto& [key, value] : keywords)
        if (key == name)
            return value;
    return {};
}

Result<> Arguments::bindInto(std::string_view function, std::span<const char* const> names,
                             std::size_t required, std::span<Value> values) const {
    if (positional.size() > names.size())
        return fail(fmt::format("{}() takes at most {}, and was given {}", function,
                                counted(std::ssize(names), "argument"), positional.size()));
    std::ranges::copy(positional, values.begin());
    for (const auto& [key, value] : keywords) {
        const auto name = std::ranges::find(names, key);
        if (name == names.end())
            return fail(fmt::format("{}() has no argument named '{}'", function, key));
        Value& slot = values[name - names.begin()];
        if (!slot.isMissing())
            return fail(fmt::format("{}() was given '{}' twice", function, key));
        slot = value;
    }
    for (std::size_t i = 0; i < required; ++i)
        if (values[i].isMissing())
            return fail(fmt::format("{}() needs the argument '{}'", function, names[i]));
    return {};
}

Result<Value> Object::attribute(std::string_view) {
    return Value();
}

Result<Value> Object::item(const Value& key) {
    const std::optional<List> items = key.isInteger() && !isMapping() ? iterate() : std::nullopt;
    if (!items)
        return Value();
    const std::int64_t index = key.asInt() < 0 ? key.asInt() + std::ssize(*items) : key.asInt();
    return index >= 0 && index < std::ssize(*items) ? (*items)[index] : Value();
}

Result<Value> Object::call(Render&, const Arguments&) {
    return fail(fmt::format("'{}' object is not callable", typeName()));
}

std::string Object::repr() const {
    return fmt::format("<{}>", typeName());
}

std::partial_ordering Object::compare(const Value& other) const {
    return other.as() == this ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

Result<Value> Object::arithmetic(Operator, const Value&, bool) const {
    return Value();
}

Value Object::method(NativeFunction body) {
    return std::make_shared<Function>(std::move(body), shared_from_this());
}

Value function(NativeFunction body) {
    return std::make_shared<Function>(std::move(body), Value());
}

Value constantFunction(Result<Value> result) {
    return function([result = std::move(result)](Render&, const Arguments&) { return result; });
}

Value record(std::string typeName, Dict attributes) {
    return std::make_shared<Record>(std::move(typeName), std::move(attributes));
}

} // namespace daybook::jinja
