#include "jinja/python/builtin.h"

#include "jinja/python/budget.h"

#include <algorithm>

namespace daybook::jinja {

std::vector<std::string_view> BuiltinTable::names() const {
    std::vector<std::string_view> names;
    names.reserve(m_byName.size());
    for (const auto& entry : m_byName)
        names.push_back(entry.first);
    std::ranges::sort(names);
    return names;
}

Value callBuiltin(const Builtin& builtin, Render& render, const Value& self, const Arguments& arguments) {
    const Budget::Level level;
    Budget::spendOnText(self.isString() ? self.asString().size() : 0);
    return builtin.run({render, builtin.name, self, arguments});
}

Value functionOf(Builtin builtin) {
    return function([builtin](Render& render, const Arguments& arguments) {
        return callBuiltin(builtin, render, {}, arguments);
    });
}

Dict functionsOf(std::span<const Builtin> builtins) {
    Dict functions;
    for (const Builtin& builtin : builtins)
        functions.set(builtin.name, functionOf(builtin));
    return functions;
}

} // namespace daybook::jinja
