#include "jinja/eval/interpreter.h"

#include "jinja/operations.h"
#include "jinja/python/access.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

Value converted(const Value& text, std::string_view filter) {
    if (filter == "as_text")
        return text;
    Value value = parseLiteral(text.asString()).value_or(text);
    if (filter == "as_bool" && !value.isBool())
        throw Error{
            {.message = fmt::format("as_bool cannot read {}", text.repr()), .hint = "Write True or False."}};
    if (filter == "as_number" && !value.isInt() && !value.isFloat())
        raise("as_number cannot read {}", text.repr());
    return value;
}

} // namespace

template <class Work>
auto Interpreter::guarded(Work work) -> Result<decltype(work())> {
    const std::size_t depth = m_frames.size();
    auto result = caught(work);
    if (!result) {
        result.error() = placed(std::move(result.error()));
        m_returned.reset();
    }
    m_frames.resize(depth);
    return result;
}

Diagnostic Interpreter::placed(Diagnostic diagnostic) const {
    if (m_frames.empty() || !diagnostic.trace.empty())
        return diagnostic;
    const bool elsewhere = !diagnostic.file.empty();
    const Frame& top = m_frames.back();
    const auto placeOf = [](const Frame& frame) {
        const Span span = frame.program->spanOf(frame.at);
        return fmt::format("{}:{}:{}", frame.program->origin.file, span.line, span.column);
    };
    if (!elsewhere) {
        diagnostic.file = top.program->origin.file;
        diagnostic.span = top.program->spanOf(top.at);
    } else if (diagnostic.file != top.program->origin.file ||
               diagnostic.span != top.program->spanOf(top.at)) {
        diagnostic.trace.push_back("reached from " + placeOf(top));
    }
    constexpr std::size_t shownAtEachEnd = 6;
    for (std::size_t i = m_frames.size() - 1; i > 0; --i) {
        if (i <= shownAtEachEnd || i + shownAtEachEnd >= m_frames.size())
            diagnostic.trace.push_back(
                fmt::format("in macro {}, called at {}", m_frames[i].macro, placeOf(m_frames[i - 1])));
        else if (i == shownAtEachEnd + 1)
            diagnostic.trace.emplace_back("...");
    }
    return diagnostic;
}

Diagnostic Interpreter::diagnostic(std::string message) const {
    return placed({.message = std::move(message)});
}

Span Interpreter::outermostSpan() const {
    return m_frames.empty() ? Span() : m_frames.front().program->spanOf(m_frames.front().at);
}

void Interpreter::run(const Template& source) {
    const std::shared_ptr<const Program>& program = source.program();
    if (!program)
        return;
    m_frames.push_back({program, "", std::string_view(program->source).substr(0, 0)});
    const Budget::Call call;
    if (execute(program->body, std::make_shared<Scope>(), m_output) == Flow::Return)
        raise("return() can be used only inside a macro");
}

Result<Rendered> Interpreter::render(const Template& source) {
    return guarded([&] {
        run(source);
        Rendered rendered = m_output.toRendered();
        if (m_options.mapLines)
            rendered.sourceLines = m_lines.take();
        return rendered;
    });
}

Result<Value> Interpreter::renderNative(const Template& source) {
    return guarded([&] {
        Native& native = m_native.emplace(Native());
        run(source);
        if (native.pieces != 1 || native.last.isMissing())
            return m_output.toValue();
        for (const auto& [text, filter] : native.conversions)
            if (text.isSameAs(native.last))
                return converted(text, filter);
        return native.last;
    });
}

Result<Value> Interpreter::call(const Value& callee, const Arguments& arguments) {
    return guarded([&] {
        Value value = invoke(callee, arguments);
        return std::exchange(m_returned, {}).value_or(value);
    });
}

Value Interpreter::invoke(const Value& callee, const Arguments& arguments) {
    if (forgives(callee))
        return callee;
    if (const Macro* macro = callee.as<Macro>())
        return invokeMacro(*macro, arguments);
    if (!defined(callee).isObject())
        raise("'{}' object is not callable", callee.typeName());
    Value result = orRaise(callee.as()->call(*this, arguments));
    return result.isMissing() ? Value::undefined("The call gave no value") : result;
}

Value Interpreter::invokeMacro(const Macro& macro, const Arguments& arguments) {
    const Budget::Call call;
    const ScopePointer scope = macro.bind(arguments);
    const Statement& definition = macro.definition();
    m_frames.push_back({macro.program(), macro.name(), definition.text});
    for (const auto& [parameter, fallback] : definition.bindings)
        if (scope->find(parameter->text)->isMissing())
            scope->set(parameter->text, fallback ? evaluate(*fallback, scope)
                                                 : Value::undefined(fmt::format(
                                                       "The parameter '{}' was not given", parameter->text)));
    TextBuilder text;
    execute(definition.body, scope, text);
    m_frames.pop_back();
    // As in dbt, a return() in the body of a call block ends the macro that called that body.
    if (!m_returned || macro.isCaller())
        return text.toValue();
    return *std::exchange(m_returned, {});
}

Result<Rendered> render(const Template& source, Context& context, const Options& options) {
    return Interpreter(context, options).render(source);
}

Result<Value> renderNative(const Template& source, Context& context, const Options& options) {
    return Interpreter(context, options).renderNative(source);
}

Result<Value> call(const Value& callee, const Arguments& arguments, Context& context,
                   const Options& options) {
    return Interpreter(context, options).call(callee, arguments);
}

} // namespace daybook::jinja
