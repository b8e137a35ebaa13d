#pragma once

#include "jinja/eval/scope.h"
#include "jinja/syntax/program.h"

namespace daybook::jinja {

/// A macro, or the body of a `call` block.
class Macro final : public Object {
public:
    Macro(std::shared_ptr<const Program> program, const Statement& definition,
          std::weak_ptr<Scope> closure = {})
        : m_program(std::move(program)), m_definition(definition), m_closure(std::move(closure)) {}

    std::string_view typeName() const override { return "Macro"; }
    Result<Value> attribute(std::string_view name) override;
    bool isCallable() const override { return true; }
    Result<Value> call(Render& render, const Arguments& arguments) override;
    std::string repr() const override;

    const std::shared_ptr<const Program>& program() const { return m_program; }
    const Statement& definition() const { return m_definition; }
    bool isCaller() const { return m_definition.kind == Statement::Kind::CallBlock; }
    std::string_view name() const { return isCaller() ? "caller" : m_definition.text; }

    /// A scope for one call, with the arguments bound. A parameter that was not given is missing.
    ScopePointer bind(const Arguments& arguments) const;

private:
    std::shared_ptr<const Program> m_program;
    const Statement& m_definition;
    /// Weak, as the scope holds the macro in turn. The render keeps it alive.
    std::weak_ptr<Scope> m_closure;
};

} // namespace daybook::jinja
