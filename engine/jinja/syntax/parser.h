#pragma once

#include "jinja/syntax/program.h"
#include "jinja/tokens.h"

namespace daybook::jinja {

/// Recursive descent over Jinja2's grammar, into a Program. It raises at the first fault.
class Parser {
public:
    explicit Parser(Program& program);

    void parseTemplate();

private:
    /// Bounds the parser's recursion.
    class Nesting {
    public:
        explicit Nesting(Parser& parser);
        ~Nesting() { --m_depth; }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;

    private:
        int& m_depth;
    };

    /// How often each name with a special meaning has been read so far.
    struct Uses {
        int loop = 0;
        int caller = 0;
        int varargs = 0;
        int kwargs = 0;
    };

    bool atEnd() const { return m_next == m_tokens.size(); }
    bool at(TokenKind kind) const { return !atEnd() && m_tokens[m_next].kind == kind; }
    /// Whether the next token, or one that far after it, is this operator or word.
    bool at(std::string_view text, std::size_t ahead = 0) const;
    std::string_view peek() const;
    std::string_view take() { return m_tokens[m_next++].in(m_source); }
    bool skip(std::string_view text);
    std::string_view expect(std::string_view text);
    std::string_view expect(TokenKind kind, std::string_view description);
    [[noreturn]] void refuse(std::string_view place, std::string message, std::string hint = {}) const;
    [[noreturn]] void refuseNext(std::string_view expected) const;

    Expression* make(Expression::Kind kind, std::string_view text,
                     std::vector<const Expression*> operands = {});
    Expression* makeConstant(std::string_view text, Value value);
    template <class ParseItem>
    const Expression* parseTupleOf(ParseItem parseItem, bool bracketed);
    const Expression* parseTuple(bool withConditional = true, bool bracketed = false);
    const Expression* parseTarget();
    const Expression* parseExpression();
    const Expression* parseOr();
    const Expression* parseAnd();
    const Expression* parseNot();
    const Expression* parseComparison();
    std::optional<Comparison> takeComparison();
    const Expression* parseArithmetic(int level);
    const Expression* parseConcatenation();
    const Expression* parseUnary(bool withFilters = true);
    const Expression* parsePrimary();
    const Expression* parseName();
    const Expression* parseLiteral();
    const Expression* parseCollection();
    const Expression* parsePostfix(const Expression* subject);
    const Expression* parseSubscript(const Expression* subject);
    const Expression* parseCall(const Expression* callee);
    void parseArguments(Expression& call);
    const Expression* parseFilters(const Expression* subject);
    const Expression* parseFilter(const Expression* subject);
    const Expression* parseTest(const Expression* subject);

    Statement* make(Statement::Kind kind, std::string_view text);
    /// Ends the tag `opener`, and parses up to one of the closing tags, whose name is then the next token.
    Body parseBlock(std::string_view opener, std::initializer_list<std::string_view> closers);
    /// The same for a block with one closing tag, whose name is taken too.
    Body parseWholeBlock(std::string_view opener);
    void parseBody(Body& body, std::initializer_list<std::string_view> closers);
    void parseText(Body& body);
    void parseStatement(Body& body);
    const Statement* parseIf(std::string_view tag);
    const Statement* parseFor(std::string_view tag);
    const Statement* parseSet(std::string_view tag);
    const Statement* parseWith(std::string_view tag);
    const Statement* parseFilterBlock(std::string_view tag);
    const Statement* parseDefinition(std::string_view tag);
    const Statement* parseCallBlock(std::string_view tag);
    const Statement* parseLoopControl(std::string_view tag);
    void parseParameters(Statement& macro);
    void parseMacroBody(Statement& macro, std::string_view tag);

    Program& m_program;
    std::string_view m_source;
    std::vector<Token> m_tokens;
    std::size_t m_next = 0;
    std::string_view m_openTag;
    int m_depth = 0;
    int m_loops = 0;
    Uses m_uses;
};

/// The text that a string literal, with its quotes, stands for. Nullopt if an escape is malformed.
std::optional<std::string> decodeString(std::string_view literal);

} // namespace daybook::jinja
