#pragma once

#include "jinja/python/builtin.h"
#include "jinja/template.h"

#include <deque>

namespace daybook::jinja {

enum class Comparison : std::uint8_t {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn
};

struct Expression {
    /// Beside each kind is what its operands are.
    enum class Kind : std::uint8_t {
        Constant,
        Name,
        List,
        Tuple,
        Dict,        ///< Keys and values in turn.
        Attribute,   ///< The owner.
        Item,        ///< The owner and the key.
        Slice,       ///< The owner, start, stop and step.
        Call,        ///< The callee, then the arguments.
        Filter,      ///< The subject, then the arguments. Tests are filters too.
        Return,      ///< As for a call.
        BlockText,   ///< The subject of the filters of a `set` or `filter` block.
        Keyword,     ///< An argument `name=operand`.
        Spread,      ///< An argument `*operand`.
        SpreadNames, ///< An argument `**operand`.
        Not,
        Negate,
        Plus,
        Arithmetic,
        Concatenate,
        Compare, ///< The first value, then a Link for each comparison in the chain.
        Link,
        And,
        Or,
        Conditional, ///< The condition, the value, and the alternative if there is one.
    };

    Kind kind;
    Operator op = Operator::Add;
    Comparison comparison = Comparison::Equal;
    /// The token that errors point at, in the program's source. It is the name of a Name, Attribute or
    /// Keyword.
    std::string_view text;
    Value constant;
    /// Null for an unknown filter, which is an error only when reached. `constant` is then the complaint.
    const Builtin* builtin = nullptr;
    std::vector<const Expression*> operands;
};

struct Statement;
using Body = std::vector<const Statement*>;

struct Binding {
    const Expression* target = nullptr;
    const Expression* value = nullptr; ///< Null for a parameter with no default.
};

struct Statement {
    enum class Kind : std::uint8_t {
        Text,
        Print,     ///< `value`
        Do,        ///< `value`
        Set,       ///< `target` = `value`
        SetBlock,  ///< `target` = `value`, which is a BlockText of `body` under any filters.
        Filter,    ///< The same, printed.
        If,        ///< Its `body` is Branches.
        Branch,    ///< `body` if there is no `condition`, or if it holds.
        For,       ///< `target` in `value` if `condition`: `body`, else `otherwise`.
        With,      ///< `bindings`, `body`
        Macro,     ///< `bindings`, `body`
        CallBlock, ///< The same, as the caller of the call `value`.
        Break,
        Continue,
    };

    Kind kind;
    bool recursive = false;
    bool usesLoop = false;
    bool usesCaller = false;
    bool usesVarargs = false;
    bool usesKwargs = false;
    /// In the program's source: a Text's text, a Macro's name, or else the start of the tag.
    std::string_view text;
    const Expression* target = nullptr;
    const Expression* value = nullptr;
    const Expression* condition = nullptr;
    std::vector<Binding> bindings;
    Body body;
    Body otherwise;
};

/// A parsed template. Its nodes point into it and into its source, so it never moves.
struct Program {
    Program(std::string_view text, Origin start);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    /// Where a view into the source lies in the file.
    Span spanOf(std::string_view text) const;

    std::string source;
    Origin origin;
    std::vector<std::uint32_t> lineStarts;
    std::deque<Expression> expressions;
    std::deque<Statement> statements;
    Body body;
};

} // namespace daybook::jinja
