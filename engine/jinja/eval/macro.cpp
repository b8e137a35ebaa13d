#include "jinja/eval/macro.h"

#include "base/text.h"

#include <algorithm>

namespace daybook::jinja {

Result<Value> Macro::attribute(std::string_view name) {
    if (name == "name")
        return Value(this->name());
    if (name != "arguments")
        return Value();
    List names;
    for (const Binding& parameter : m_definition.bindings)
        names.emplace_back(parameter.target->text);
    return Value::tuple(std::move(names));
}

Result<Value> Macro::call(Render& render, const Arguments& arguments) {
    return render.call(shared_from_this(), arguments);
}

std::string Macro::repr() const {
    return fmt::format("<Macro '{}'>", name());
}

ScopePointer Macro::bind(const Arguments& arguments) const {
    const std::vector<Binding>& parameters = m_definition.bindings;
    const List& positional = arguments.positional;
    auto scope = std::make_shared<Scope>(m_closure.lock());
    for (std::size_t i = 0; i < parameters.size(); ++i)
        scope->set(parameters[i].target->text, i < positional.size() ? positional[i] : Value());

    const auto taken = static_cast<std::ptrdiff_t>(std::min(parameters.size(), positional.size()));
    if (m_definition.usesVarargs)
        scope->set("varargs", Value::tuple({positional.begin() + taken, positional.end()}));
    else if (positional.size() > parameters.size())
        raise("The macro '{}' takes at most {}, and was given {}", name(),
              counted(std::ssize(parameters), "argument"), positional.size());

    if (m_definition.usesCaller)
        scope->set("caller",
                   Value::undefined("The macro was not called from a 'call' block, so it has no caller"));
    Dict others;
    for (const auto& [key, value] : arguments.keywords) {
        const auto parameter =
            std::ranges::find(parameters, key, [](const Binding& one) { return one.target->text; });
        if (parameter != parameters.end() && parameter - parameters.begin() >= taken)
            scope->set(parameter->target->text, value);
        else if (key == "caller" && m_definition.usesCaller)
            scope->set("caller", value);
        else if (m_definition.usesKwargs)
            others.set(key, value);
        else if (parameter != parameters.end())
            raise("The macro '{}' was given '{}' twice", name(), key);
        else
            raise("The macro '{}' has no argument named '{}'", name(), key);
    }
    if (m_definition.usesKwargs)
        scope->set("kwargs", std::move(others));
    return scope;
}

} // namespace daybook::jinja
