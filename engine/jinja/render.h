#pragma once

#include "base/clock.h"
#include "jinja/cycles.h"
#include "jinja/object.h"
#include "jinja/template.h"

#include <stop_token>

namespace daybook::jinja {

/// The names that a template does not set itself. It is asked at each use, and never ahead of one.
class Context {
public:
    virtual ~Context() = default;

    /// Give a missing Value for an unknown name; Jinja's own globals, such as `range`, are then tried.
    /// `return` is part of the language.
    virtual Value lookup(std::string_view name) = 0;
    /// Called whenever a template reads the clock.
    virtual Instant now() { return systemNow(); }

    CycleCollector& cycles() { return m_cycles; }

private:
    CycleCollector m_cycles;
};

/// Some fixed names, in front of another context if there is one.
class DictContext : public Context {
public:
    explicit DictContext(Dict names = {}, Context* outer = nullptr)
        : m_names(std::move(names)), m_outer(outer) {}

    Value lookup(std::string_view name) override {
        const Value* value = m_names.findText(name);
        return value ? *value : m_outer ? m_outer->lookup(name) : Value();
    }
    Instant now() override { return m_outer ? m_outer->now() : Context::now(); }

private:
    Dict m_names;
    Context* m_outer;
};

/// A render that is started inside another, on the same thread, spends the outer one's allowance.
struct Limits {
    std::int64_t steps = 20'000'000;
    int callDepth = 200;
    std::size_t textBytes = 32 << 20; ///< Of the output, and of any one string.
    std::size_t memoryBytes = 256 << 20;
};

struct Options {
    /// As while dbt parses: an attribute, item or call of an undefined value is undefined, and no error.
    bool lenientUndefined = false;
    bool mapLines = false;
    Limits limits;
    std::stop_token stop;
};

struct Rendered {
    std::string text;
    std::vector<Mark> marks; ///< In order.
    /// With `mapLines`: the line of the template's file that each line of the text came from. What a macro
    /// prints comes from the line of its call.
    std::vector<int> sourceLines;
};

Result<Rendered> render(const Template& source, Context& context, const Options& options = {});

/// As dbt renders YAML: a template that prints exactly one value gives that value and not its text, and
/// `as_bool`, `as_number`, `as_native` and `as_text` convert it. Under `render` those filters do nothing.
Result<Value> renderNative(const Template& source, Context& context, const Options& options = {});

/// Calls a macro or a function. A macro gives what it passed to `return()`, or else its text.
Result<Value> call(const Value& callee, const Arguments& arguments, Context& context,
                   const Options& options = {});

/// The render in progress, as a native function sees it. The body of a `{% call %}` block reaches such a
/// function as the keyword argument `caller`.
class Render {
public:
    virtual Context& context() = 0;
    virtual const Options& options() const = 0;
    virtual Result<Value> call(const Value& callee, const Arguments& arguments) = 0;

    /// The message at the place of the call being made, with the macro calls that led there.
    virtual Diagnostic diagnostic(std::string message) const = 0;
    /// The place in the outermost template that led to the call being made.
    virtual Span outermostSpan() const = 0;

protected:
    ~Render() = default;
};

} // namespace daybook::jinja
