#pragma once

#include "jinja/object.h"

namespace daybook::jinja {

/// What `namespace()` makes: the one kind of object whose attributes `{% set %}` can change.
class Namespace final : public Object {
public:
    explicit Namespace(Dict attributes) : m_attributes(std::move(attributes)) {}

    std::string_view typeName() const override { return "Namespace"; }
    std::vector<const Value*> held() const override { return {&m_attributes}; }
    Result<Value> attribute(std::string_view name) override { return m_attributes.get(name); }
    std::string repr() const override { return "<Namespace " + m_attributes.repr() + ">"; }

    const Value& attributes() const { return m_attributes; }

private:
    Value m_attributes;
};

} // namespace daybook::jinja
