#include "jinja/eval/loop.h"

#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/render.h"

namespace daybook::jinja {

Loop::Loop(const Value& iterable, int depth)
    : m_source(iterable.isSequence() && iterable.flavour() != Flavour::Generator ? iterable
                                                                                 : toList(iterable)),
      m_depth(depth) {}

bool Loop::reaches(std::int64_t index) {
    while (index >= std::ssize(seen()) && m_hooks && m_read < m_source.asList().size()) {
        Budget::spend(1);
        Value item = m_source.asList()[m_read++];
        if (!m_hooks->accepts || m_hooks->accepts(item))
            seen().push_back(std::move(item));
    }
    return index >= 0 && index < std::ssize(seen());
}

bool Loop::advance() {
    if (!reaches(m_index + 1))
        return false;
    ++m_index;
    return true;
}

std::int64_t Loop::length() {
    reaches(INT64_MAX);
    return std::ssize(seen());
}

Value Loop::neighbour(std::int64_t index) {
    return reaches(index) ? seen()[index] : Value::undefined("The loop has no such item");
}

Value Loop::cycle(const Arguments& arguments) const {
    if (arguments.positional.empty())
        raise("loop.cycle() needs some values");
    return arguments.positional[m_index % std::ssize(arguments.positional)];
}

bool Loop::changed(Render& render, const Arguments& arguments) {
    const Value values = Value::tuple(arguments.positional);
    render.context().cycles().watch(values);
    return std::exchange(m_lastChange, values) != values;
}

Result<Value> Loop::attribute(std::string_view name) {
    const int fromOne = name.ends_with('0') ? 0 : 1;
    if (name == "last")
        return Value(!reaches(m_index + 1));
    if (name == "first")
        return Value(m_index == 0);
    if (name == "index" || name == "index0")
        return Value(m_index + fromOne);
    if (name == "revindex" || name == "revindex0")
        return Value(length() - m_index - 1 + fromOne);
    if (name == "depth" || name == "depth0")
        return Value(m_depth + fromOne);
    if (name == "length")
        return Value(length());
    if (name == "previtem" || name == "nextitem")
        return neighbour(name == "nextitem" ? m_index + 1 : m_index - 1);
    if (name == "cycle")
        return method([this](Render&, const Arguments& arguments) { return cycle(arguments); });
    if (name == "changed")
        return method(
            [this](Render& render, const Arguments& arguments) { return Value(changed(render, arguments)); });
    return Value();
}

Result<Value> Loop::call(Render&, const Arguments& arguments) {
    if (!m_hooks || !m_hooks->recurse)
        return fail("loop() can be called only inside a loop that is marked 'recursive'");
    TRY_ASSIGN(const auto given, arguments.bind("loop", {"iterable"}));
    return m_hooks->recurse(given[0]);
}

} // namespace daybook::jinja
