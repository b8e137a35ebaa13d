#include "jinja/modules.h"

#include "jinja/modules/parts.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

class PythonClass final : public Object {
public:
    PythonClass(Builtin constructor, Dict attributes)
        : m_constructor(constructor), m_attributes(std::move(attributes)) {}

    std::string_view typeName() const override { return "type"; }
    Result<Value> attribute(std::string_view name) override { return m_attributes.get(name); }
    bool isCallable() const override { return true; }
    Result<Value> call(Render& render, const Arguments& arguments) override {
        return callBuiltin(m_constructor, render, {}, arguments);
    }
    std::string repr() const override { return fmt::format("<class '{}'>", m_constructor.name); }

private:
    Builtin m_constructor;
    Dict m_attributes;
};

} // namespace

Value classValue(Builtin constructor, Dict attributes) {
    return std::make_shared<PythonClass>(constructor, std::move(attributes));
}

Value boundMethod(Object& self, std::span<const Builtin> methods, std::string_view name) {
    const auto method = std::ranges::find(methods, name, &Builtin::name);
    if (method == methods.end())
        return {};
    return function([method = *method, owner = Value(self.shared_from_this())](Render& render,
                                                                               const Arguments& arguments) {
        return callBuiltin(method, render, owner, arguments);
    });
}

const Value& modules() {
    static const Value all = record("modules", {{"datetime", datetimeModule()},
                                                {"pytz", pytzModule()},
                                                {"re", reModule()},
                                                {"itertools", itertoolsModule()}});
    return all;
}

} // namespace daybook::jinja
