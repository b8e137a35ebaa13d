#include "jinja/builtins/builtins.h"
#include "jinja/eval/interpreter.h"
#include "jinja/python/access.h"
#include "jinja/python/arithmetic.h"
#include "jinja/python/comparison.h"
#include "jinja/python/methods.h"

namespace daybook::jinja {
namespace {

bool holds(Comparison comparison, const Value& a, const Value& b) {
    switch (comparison) {
    case Comparison::Equal: return a == b;
    case Comparison::NotEqual: return a != b;
    case Comparison::Less: return order(a, b) < 0;
    case Comparison::LessOrEqual: return order(a, b) <= 0;
    case Comparison::Greater: return order(a, b) > 0;
    case Comparison::GreaterOrEqual: return order(a, b) >= 0;
    case Comparison::In: return contains(b, a);
    case Comparison::NotIn: return !contains(b, a);
    }
    return false;
}

void addKeyword(Arguments& arguments, std::string_view name, Value value) {
    Budget::spend(arguments.keywords.size() / 16);
    if (!arguments.keyword(name).isMissing())
        raise("The argument '{}' is given twice", name);
    arguments.keywords.emplace_back(name, std::move(value));
}

} // namespace

Value Interpreter::evaluate(const Expression& expression, const ScopePointer& scope) {
    using Form = Expression::Kind;
    if (m_returned)
        return {};
    const Budget::Level level;
    switch (expression.kind) {
    case Form::Constant: return expression.constant;
    case Form::Name: return evaluateName(expression.text, scope);
    case Form::List: return evaluateAll(expression, scope);
    case Form::Tuple: return Value::tuple(evaluateAll(expression, scope));
    case Form::Dict: return evaluateDict(expression, scope);
    case Form::Attribute:
    case Form::Item:
    case Form::Slice: return evaluateAccess(expression, scope);
    case Form::Call: return evaluateCall(expression, scope);
    case Form::Filter: return evaluateFilter(expression, scope);
    case Form::Return: return evaluateReturn(expression, scope);
    case Form::BlockText: return std::exchange(m_blockText, {});
    case Form::Keyword:
    case Form::Spread:
    case Form::SpreadNames:
    case Form::Link: return evaluate(*expression.operands[0], scope);
    case Form::Not:
    case Form::Negate:
    case Form::Plus: return evaluateUnary(expression, scope);
    case Form::Arithmetic: return evaluateArithmetic(expression, scope);
    case Form::Concatenate: return evaluateConcatenation(expression, scope);
    case Form::Compare: return evaluateComparison(expression, scope);
    case Form::And:
    case Form::Or:
    case Form::Conditional: return evaluateChoice(expression, scope);
    }
    return {};
}

List Interpreter::evaluateAll(const Expression& expression, const ScopePointer& scope) {
    List values;
    values.reserve(expression.operands.size());
    for (const Expression* operand : expression.operands)
        values.push_back(evaluate(*operand, scope));
    return values;
}

Arguments Interpreter::evaluateArguments(const Expression& call, const ScopePointer& scope) {
    Arguments arguments;
    for (const Expression* argument : std::span(call.operands).subspan(1)) {
        Value value = evaluate(*argument, scope);
        if (m_returned)
            break;
        moveTo(argument->text);
        if (argument->kind == Expression::Kind::Keyword) {
            addKeyword(arguments, argument->text, std::move(value));
        } else if (argument->kind == Expression::Kind::Spread) {
            std::ranges::move(toList(value), std::back_inserter(arguments.positional));
            Budget::requireItems(arguments.positional.size());
        } else if (argument->kind != Expression::Kind::SpreadNames) {
            arguments.positional.push_back(std::move(value));
        } else if (!forgives(value)) {
            if (!isMapping(defined(value)))
                raise("** needs a dict, not '{}'", value.typeName());
            for (const auto& [name, item] : toDict(value))
                addKeyword(arguments, textOf(name), item);
        }
    }
    return arguments;
}

Value Interpreter::evaluateName(std::string_view name, const ScopePointer& scope) {
    if (const Value* local = scope->find(name))
        return *local;
    moveTo(name);
    Value value = m_context.lookup(name);
    if (value.isMissing())
        value = globals().get(name);
    return value.isMissing() ? Value::undefined(fmt::format("'{}' is undefined", name)) : value;
}

Value Interpreter::evaluateDict(const Expression& expression, const ScopePointer& scope) {
    List values = evaluateAll(expression, scope);
    moveTo(expression.text);
    Dict entries;
    for (std::size_t i = 0; i < values.size(); i += 2)
        entries.set(hashable(values[i]), std::move(values[i + 1]));
    return entries;
}

Value Interpreter::evaluateAccess(const Expression& expression, const ScopePointer& scope) {
    std::array<Value, 4> values;
    for (std::size_t i = 0; i < expression.operands.size(); ++i)
        values[i] = evaluate(*expression.operands[i], scope);
    if (m_returned || forgives(values[0]))
        return values[0];
    moveTo(values[0].isUndefined() ? expression.operands[0]->text : expression.text);
    return expression.kind == Expression::Kind::Attribute ? getAttribute(values[0], expression.text)
           : expression.kind == Expression::Kind::Item    ? getItem(values[0], values[1])
                                                       : getSlice(values[0], values[1], values[2], values[3]);
}

Value Interpreter::evaluateCall(const Expression& expression, const ScopePointer& scope,
                                const Value& caller) {
    const Expression& callee = *expression.operands[0];
    const bool isMethod = callee.kind == Expression::Kind::Attribute;
    Value subject = evaluate(isMethod ? *callee.operands[0] : callee, scope);
    // Calling a built-in method at once spares making a function of it.
    const Builtin* method = isMethod && !subject.isObject() ? findMethod(subject, callee.text) : nullptr;
    if (isMethod && !method && !m_returned && !forgives(subject)) {
        moveTo(subject.isUndefined() ? callee.operands[0]->text : callee.text);
        subject = getAttribute(subject, callee.text);
    }
    Arguments arguments = evaluateArguments(expression, scope);
    if (m_returned)
        return {};
    if (!caller.isMissing())
        arguments.keywords.emplace_back("caller", caller);
    moveTo(expression.text);
    return method ? callBuiltin(*method, *this, subject, arguments) : invoke(subject, arguments);
}

Value Interpreter::evaluateFilter(const Expression& expression, const ScopePointer& scope) {
    const Value subject = evaluate(*expression.operands[0], scope);
    const Arguments arguments = evaluateArguments(expression, scope);
    if (m_returned)
        return {};
    moveTo(expression.text);
    if (!expression.builtin)
        raise("{}", expression.constant.asString());
    if (m_native && m_frames.size() == 1 && expression.text.starts_with("as_"))
        return m_native->conversions.emplace_back(subject.str(), expression.text).first;
    return callBuiltin(*expression.builtin, *this, subject, arguments);
}

Value Interpreter::evaluateReturn(const Expression& expression, const ScopePointer& scope) {
    const Arguments arguments = evaluateArguments(expression, scope);
    if (!m_returned) {
        moveTo(expression.text);
        m_returned = orRaise(arguments.bind("return", {"data"}))[0];
    }
    return {};
}

Value Interpreter::evaluateUnary(const Expression& expression, const ScopePointer& scope) {
    const Value value = evaluate(*expression.operands[0], scope);
    if (expression.kind == Expression::Kind::Not || m_returned)
        return !value.truthy();
    moveTo(expression.text);
    return expression.kind == Expression::Kind::Negate ? negate(value) : negate(negate(value));
}

Value Interpreter::evaluateArithmetic(const Expression& expression, const ScopePointer& scope) {
    const Value a = evaluate(*expression.operands[0], scope);
    const Value b = evaluate(*expression.operands[1], scope);
    if (m_returned)
        return {};
    moveTo(expression.text);
    return calculate(expression.op, a, b);
}

Value Interpreter::evaluateConcatenation(const Expression& expression, const ScopePointer& scope) {
    TextBuilder text;
    for (const Expression* operand : expression.operands)
        text.print(evaluate(*operand, scope));
    return text.toValue();
}

Value Interpreter::evaluateComparison(const Expression& expression, const ScopePointer& scope) {
    Value left = evaluate(*expression.operands[0], scope);
    for (const Expression* link : std::span(expression.operands).subspan(1)) {
        Value right = evaluate(*link, scope);
        if (m_returned)
            return {};
        moveTo(link->text);
        if (!holds(link->comparison, left, right))
            return false;
        left = std::move(right);
    }
    return true;
}

Value Interpreter::evaluateChoice(const Expression& expression, const ScopePointer& scope) {
    const auto& operands = expression.operands;
    Value first = evaluate(*operands[0], scope);
    if (expression.kind != Expression::Kind::Conditional)
        return first.truthy() == (expression.kind == Expression::Kind::And) ? evaluate(*operands[1], scope)
                                                                            : first;
    if (first.truthy())
        return evaluate(*operands[1], scope);
    return operands.size() > 2 ? evaluate(*operands[2], scope)
                               : Value::undefined("An inline 'if' was false, and has no 'else'");
}

} // namespace daybook::jinja
