#pragma once

#include "jinja/eval/line_map.h"
#include "jinja/eval/macro.h"
#include "jinja/python/budget.h"
#include "jinja/python/text_builder.h"

namespace daybook::jinja {

/// Walks programs for one render, on one thread.
class Interpreter final : public Render {
public:
    Interpreter(Context& context, const Options& options)
        : m_context(context), m_options(options), m_budget(options) {}

    Result<Rendered> render(const Template& source);
    Result<Value> renderNative(const Template& source);

    Context& context() override { return m_context; }
    const Options& options() const override { return m_options; }
    Result<Value> call(const Value& callee, const Arguments& arguments) override;
    Diagnostic diagnostic(std::string message) const override;
    Span outermostSpan() const override;

private:
    enum class Flow { Next, Break, Continue, Return };

    /// A template or a macro in progress. Frames outlast an error's unwinding, so that it can be placed.
    struct Frame {
        std::shared_ptr<const Program> program;
        std::string_view macro;
        std::string_view at;
    };

    /// What a native render needs to know of its output.
    struct Native {
        int pieces = 0;
        Value last;
        /// The strings that as_bool and its kin gave, each with the filter's name.
        std::vector<std::pair<Value, std::string_view>> conversions;
    };

    template <class Work>
    auto guarded(Work work) -> Result<decltype(work())>;
    Diagnostic placed(Diagnostic diagnostic) const;
    void run(const Template& source);
    void moveTo(std::string_view text) { m_frames.back().at = text; }

    Flow execute(const Body& body, const ScopePointer& scope, TextBuilder& out);
    Flow execute(const Statement& statement, const ScopePointer& scope, TextBuilder& out);
    Flow executeIf(const Statement& statement, const ScopePointer& scope, TextBuilder& out);
    Flow executeFor(const Statement& statement, const Value& items, int depth, const ScopePointer& scope,
                    TextBuilder& out);
    Flow executeWith(const Statement& statement, const ScopePointer& scope, TextBuilder& out);
    Flow executeCapture(const Statement& statement, const ScopePointer& scope, TextBuilder& out);
    void executeCallBlock(const Statement& statement, const ScopePointer& scope, TextBuilder& out);
    void printText(const Statement& statement, TextBuilder& out);
    void printValue(const Statement& statement, const Value& value, TextBuilder& out);
    void assign(const Expression& target, Value value, const ScopePointer& scope);

    Value evaluate(const Expression& expression, const ScopePointer& scope);
    List evaluateAll(const Expression& expression, const ScopePointer& scope);
    Arguments evaluateArguments(const Expression& call, const ScopePointer& scope);
    Value evaluateName(std::string_view name, const ScopePointer& scope);
    Value evaluateDict(const Expression& expression, const ScopePointer& scope);
    Value evaluateAccess(const Expression& expression, const ScopePointer& scope);
    Value evaluateCall(const Expression& expression, const ScopePointer& scope, const Value& caller = {});
    Value evaluateFilter(const Expression& expression, const ScopePointer& scope);
    Value evaluateReturn(const Expression& expression, const ScopePointer& scope);
    Value evaluateUnary(const Expression& expression, const ScopePointer& scope);
    Value evaluateArithmetic(const Expression& expression, const ScopePointer& scope);
    Value evaluateConcatenation(const Expression& expression, const ScopePointer& scope);
    Value evaluateComparison(const Expression& expression, const ScopePointer& scope);
    Value evaluateChoice(const Expression& expression, const ScopePointer& scope);
    Value invoke(const Value& callee, const Arguments& arguments);
    Value invokeMacro(const Macro& macro, const Arguments& arguments);
    bool forgives(const Value& value) const { return m_options.lenientUndefined && value.isUndefined(); }

    Context& m_context;
    const Options& m_options;
    Budget::Scope m_budget;
    std::vector<Frame> m_frames;
    std::vector<ScopePointer> m_closures;
    /// Set by return(), until its macro ends. Meanwhile nothing more is evaluated.
    std::optional<Value> m_returned;
    Value m_blockText;
    TextBuilder m_output;
    LineMap m_lines;
    std::optional<Native> m_native;
};

} // namespace daybook::jinja
