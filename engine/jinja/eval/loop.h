#pragma once

#include "jinja/object.h"

namespace daybook::jinja {

/// The state of a `for` loop, which its body knows as `loop`. As in Jinja2, it sees items that the body
/// appends to its list, and tries its condition on an item no sooner than it must.
class Loop final : public Object {
public:
    /// What the interpreter lends while the loop runs. Either may be empty.
    struct Hooks {
        std::function<bool(const Value& item)> accepts;
        std::function<Value(const Value& items)> recurse;
    };

    Loop(const Value& iterable, int depth);

    void lend(const Hooks* hooks) { m_hooks = hooks; }
    /// Moves to the next item, if there is one.
    bool advance();
    Value current() const { return seen()[m_index]; }

    std::string_view typeName() const override { return "LoopContext"; }
    std::vector<const Value*> held() const override { return {&m_source, &m_seen, &m_lastChange}; }
    Result<Value> attribute(std::string_view name) override;
    bool isCallable() const override { return true; }
    Result<Value> call(Render& render, const Arguments& arguments) override;

private:
    /// Whether the loop has an item of that number, reading ahead if need be.
    bool reaches(std::int64_t index);
    std::int64_t length();
    Value neighbour(std::int64_t index);
    Value cycle(const Arguments& arguments) const;
    bool changed(Render& render, const Arguments& arguments);
    List& seen() const { return m_seen.asList(); }

    Value m_source;
    std::size_t m_read = 0;
    Value m_seen = List();
    std::int64_t m_index = -1;
    int m_depth;
    Value m_lastChange;
    const Hooks* m_hooks = nullptr;
};

} // namespace daybook::jinja
