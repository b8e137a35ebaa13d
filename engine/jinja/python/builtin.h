#pragma once

#include "jinja/python/error.h"
#include "jinja/render.h"

#include <span>
#include <unordered_map>

namespace daybook::jinja {

/// One use of a method, a filter or a test.
struct Call {
    Render& render;
    std::string_view name;
    const Value& self;
    const Arguments& arguments;

    /// Arguments::bind. By default every parameter may be missing.
    template <std::size_t N>
    std::array<Value, N> bind(const char* const (&names)[N], std::size_t required = 0) const {
        return orRaise(arguments.bind(name, names, required));
    }
    /// The one argument.
    Value only(const char* parameter = "value") const { return bind({parameter}, 1)[0]; }
};

struct Builtin {
    std::string_view name;
    Value (*run)(const Call&);
};

class BuiltinTable {
public:
    BuiltinTable(std::initializer_list<std::span<const Builtin>> groups) {
        for (const auto& group : groups)
            for (const Builtin& builtin : group)
                m_byName.emplace(builtin.name, &builtin);
    }

    const Builtin* find(std::string_view name) const {
        const auto found = m_byName.find(name);
        return found == m_byName.end() ? nullptr : found->second;
    }
    std::vector<std::string_view> names() const;

private:
    std::unordered_map<std::string_view, const Builtin*> m_byName;
};

Value callBuiltin(const Builtin& builtin, Render& render, const Value& self, const Arguments& arguments);

/// A function that has no `self`.
Value functionOf(Builtin builtin);

/// A dict with a function for each.
Dict functionsOf(std::span<const Builtin> builtins);

inline Value orDefault(const Value& argument, const Value& fallback) {
    return argument.isMissing() ? fallback : argument;
}

} // namespace daybook::jinja
