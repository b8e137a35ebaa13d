#include "base/text.h"
#include "jinja/builtins/namespace.h"
#include "jinja/eval/interpreter.h"
#include "jinja/eval/loop.h"
#include "jinja/python/access.h"

#include <QScopeGuard>

namespace daybook::jinja {

Interpreter::Flow Interpreter::execute(const Body& body, const ScopePointer& scope, TextBuilder& out) {
    for (const Statement* statement : body) {
        const Flow flow = execute(*statement, scope, out);
        if (m_returned)
            return Flow::Return;
        if (flow != Flow::Next)
            return flow;
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::execute(const Statement& statement, const ScopePointer& scope,
                                       TextBuilder& out) {
    using enum Statement::Kind;
    if (m_returned)
        return Flow::Return;
    moveTo(statement.text);
    const Budget::Level level;
    switch (statement.kind) {
    case Text: printText(statement, out); break;
    case Print: printValue(statement, evaluate(*statement.value, scope), out); break;
    case Do: evaluate(*statement.value, scope); break;
    case Set: assign(*statement.target, evaluate(*statement.value, scope), scope); break;
    case SetBlock:
    case Filter: return executeCapture(statement, scope, out);
    case If: return executeIf(statement, scope, out);
    case Branch: return execute(statement.body, scope, out);
    case For: return executeFor(statement, evaluate(*statement.value, scope), 0, scope, out);
    case With: return executeWith(statement, scope, out);
    case Macro:
        if (m_closures.empty() || m_closures.back() != scope)
            m_closures.push_back(scope);
        Budget::spend(8);
        scope->set(statement.text, std::make_shared<jinja::Macro>(m_frames.back().program, statement, scope));
        break;
    case CallBlock: executeCallBlock(statement, scope, out); break;
    case Break: return Flow::Break;
    case Continue: return Flow::Continue;
    }
    return Flow::Next;
}

Interpreter::Flow Interpreter::executeIf(const Statement& statement, const ScopePointer& scope,
                                         TextBuilder& out) {
    for (const Statement* branch : statement.body)
        if (!branch->condition || evaluate(*branch->condition, scope).truthy())
            return execute(branch->body, scope, out);
    return Flow::Next;
}

Interpreter::Flow Interpreter::executeFor(const Statement& statement, const Value& items, int depth,
                                          const ScopePointer& scope, TextBuilder& out) {
    Loop::Hooks hooks;
    if (statement.condition)
        hooks.accepts = [&, frame = m_frames.back()](const Value& item) {
            // A macro that was handed `loop` may be what asks.
            const bool away = m_frames.back().program != frame.program;
            if (away)
                m_frames.push_back(frame);
            const auto trial = std::make_shared<Scope>(scope);
            assign(*statement.target, item, trial);
            const bool accepted = evaluate(*statement.condition, trial).truthy();
            if (away)
                m_frames.pop_back();
            return accepted;
        };
    if (statement.recursive)
        hooks.recurse = [&, frame = m_frames.back()](const Value& children) {
            const Budget::Call call;
            m_frames.push_back({frame.program, "loop", statement.text});
            TextBuilder text;
            executeFor(statement, children, depth + 1, scope, text);
            m_frames.pop_back();
            return text.toValue();
        };
    moveTo(statement.value->text);
    const auto loop = std::make_shared<Loop>(items, depth);
    loop->lend(&hooks);
    const auto takeBack = qScopeGuard([&] { loop->lend(nullptr); });

    const auto inner = std::make_shared<Scope>(scope);
    // As in Jinja2, `else` runs unless some pass has reached the end of the body.
    bool completed = false;
    for (Flow flow = Flow::Next; flow != Flow::Break && !m_returned && loop->advance();) {
        inner->clear();
        assign(*statement.target, loop->current(), inner);
        if (statement.usesLoop)
            inner->set("loop", loop);
        flow = execute(statement.body, inner, out);
        completed |= flow == Flow::Next;
    }
    if (completed || statement.otherwise.empty())
        return Flow::Next;
    return execute(statement.otherwise, std::make_shared<Scope>(scope), out);
}

Interpreter::Flow Interpreter::executeWith(const Statement& statement, const ScopePointer& scope,
                                           TextBuilder& out) {
    const auto inner = std::make_shared<Scope>(scope);
    for (const auto& [target, value] : statement.bindings)
        assign(*target, evaluate(*value, scope), inner);
    return execute(statement.body, inner, out);
}

Interpreter::Flow Interpreter::executeCapture(const Statement& statement, const ScopePointer& scope,
                                              TextBuilder& out) {
    const auto inner = std::make_shared<Scope>(scope);
    TextBuilder text;
    if (const Flow flow = execute(statement.body, inner, text); flow != Flow::Next)
        return flow;
    m_blockText = text.toValue();
    Value value = evaluate(*statement.value, inner);
    if (statement.target)
        assign(*statement.target, std::move(value), scope);
    else
        printValue(statement, value, out);
    return Flow::Next;
}

void Interpreter::executeCallBlock(const Statement& statement, const ScopePointer& scope, TextBuilder& out) {
    const Value caller = std::make_shared<Macro>(m_frames.back().program, statement, scope);
    printValue(statement, evaluateCall(*statement.value, scope, caller), out);
}

void Interpreter::printText(const Statement& statement, TextBuilder& out) {
    out.append(statement.text);
    if (&out != &m_output)
        return;
    if (m_native)
        ++m_native->pieces;
    if (m_options.mapLines)
        m_lines.add(statement.text, m_frames.back().program->spanOf(statement.text).line, true);
}

void Interpreter::printValue(const Statement& statement, const Value& value, TextBuilder& out) {
    const std::size_t start = out.text().size();
    out.print(value);
    if (&out != &m_output)
        return;
    if (m_native) {
        ++m_native->pieces;
        m_native->last = value;
    }
    if (m_options.mapLines)
        m_lines.add(std::string_view(out.text()).substr(start),
                    m_frames.back().program->spanOf(statement.text).line, false);
}

void Interpreter::assign(const Expression& target, Value value, const ScopePointer& scope) {
    if (m_returned)
        return;
    if (target.kind == Expression::Kind::Name) {
        scope->set(target.text, std::move(value));
        return;
    }
    if (target.kind == Expression::Kind::Attribute) {
        const Value owner = evaluate(*target.operands[0], scope);
        moveTo(target.text);
        if (!owner.as<Namespace>())
            throw Error{{.message = fmt::format("'{}' is not a namespace, so its attributes cannot be set",
                                                target.operands[0]->text),
                         .hint = "Make it with namespace(), or change a dict with {% do x.update(...) %}."}};
        const Value& attributes = owner.as<Namespace>()->attributes();
        m_context.cycles().watch(attributes);
        attributes.asDict().set(target.text, std::move(value));
        return;
    }
    moveTo(target.text);
    List items = toList(value);
    if (items.size() != target.operands.size())
        raise("Expected {} to unpack, but found {}", counted(std::ssize(target.operands), "value"),
              items.size());
    for (std::size_t i = 0; i < items.size(); ++i)
        assign(*target.operands[i], std::move(items[i]), scope);
}

} // namespace daybook::jinja
