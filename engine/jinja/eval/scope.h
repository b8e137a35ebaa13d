#pragma once

#include "jinja/value.h"

#include <utility>

namespace daybook::jinja {

/// The variables of a template, a macro, a loop or a block. The names are views into its program.
class Scope {
public:
    explicit Scope(std::shared_ptr<Scope> parent = {}) : m_parent(std::move(parent)) {}

    /// Here or further out; null if no scope has it.
    const Value* find(std::string_view name) const {
        for (const Scope* scope = this; scope; scope = scope->m_parent.get())
            for (const auto& [key, value] : scope->m_variables)
                if (key == name)
                    return &value;
        return nullptr;
    }

    void set(std::string_view name, Value value) {
        for (auto& [key, slot] : m_variables)
            if (key == name) {
                slot = std::move(value);
                return;
            }
        m_variables.emplace_back(name, std::move(value));
    }

    void clear() { m_variables.clear(); }

private:
    std::shared_ptr<Scope> m_parent;
    std::vector<std::pair<std::string_view, Value>> m_variables;
};

using ScopePointer = std::shared_ptr<Scope>;

} // namespace daybook::jinja
