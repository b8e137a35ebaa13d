#include "jinja/builtins/builtins.h"
#include "jinja/python/arithmetic.h"
#include "jinja/syntax/parser.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

using Form = Expression::Kind;

struct OperatorSymbol {
    std::string_view text;
    Operator op;
    int level;
};

/// `~` binds between levels 0 and 1.
constexpr OperatorSymbol operatorSymbols[] = {
    {"+", Operator::Add, 0},    {"-", Operator::Subtract, 0},     {"*", Operator::Multiply, 1},
    {"/", Operator::Divide, 1}, {"//", Operator::FloorDivide, 1}, {"%", Operator::Modulo, 1},
    {"**", Operator::Power, 2},
};

Value namedConstant(std::string_view name) {
    return name == "true" || name == "True"     ? Value(true)
           : name == "false" || name == "False" ? Value(false)
           : name == "none" || name == "None"   ? Value::none()
                                                : Value();
}

} // namespace

Expression* Parser::make(Expression::Kind kind, std::string_view text,
                         std::vector<const Expression*> operands) {
    return &m_program.expressions.emplace_back(
        Expression{.kind = kind, .text = text, .operands = std::move(operands)});
}

Expression* Parser::makeConstant(std::string_view text, Value value) {
    Expression* constant = make(Form::Constant, text);
    constant->constant = std::move(value);
    return constant;
}

template <class ParseItem>
const Expression* Parser::parseTupleOf(ParseItem parseItem, bool bracketed) {
    const std::string_view start = peek();
    if (bracketed && at(")"))
        return make(Form::Tuple, start);
    const Expression* first = parseItem();
    if (!at(","))
        return first;
    Expression* tuple = make(Form::Tuple, start, {first});
    while (skip(",") && !at(")") && !at(TokenKind::ExpressionEnd) && !at(TokenKind::StatementEnd))
        tuple->operands.push_back(parseItem());
    return tuple;
}

const Expression* Parser::parseTuple(bool withConditional, bool bracketed) {
    return parseTupleOf([&] { return withConditional ? parseExpression() : parseOr(); }, bracketed);
}

const Expression* Parser::parseTarget() {
    const Nesting nesting(*this);
    const auto parseOne = [&]() -> const Expression* {
        if (skip("(")) {
            const Expression* inner = parseTarget();
            expect(")");
            return inner;
        }
        const std::string_view name = expect(TokenKind::Name, "a name");
        if (!namedConstant(name).isMissing())
            refuse(name, fmt::format("'{}' cannot be assigned to", name));
        const Expression* variable = make(Form::Name, name);
        return skip(".") ? make(Form::Attribute, expect(TokenKind::Name, "a name"), {variable}) : variable;
    };
    return parseTupleOf(parseOne, false);
}

const Expression* Parser::parseExpression() {
    const Nesting nesting(*this);
    const Expression* value = parseOr();
    while (at("if")) {
        const std::string_view word = take();
        Expression* conditional = make(Form::Conditional, word, {parseOr(), value});
        if (skip("else"))
            conditional->operands.push_back(parseExpression());
        value = conditional;
    }
    return value;
}

const Expression* Parser::parseOr() {
    const Expression* value = parseAnd();
    while (at("or")) {
        const std::string_view word = take();
        value = make(Form::Or, word, {value, parseAnd()});
    }
    return value;
}

const Expression* Parser::parseAnd() {
    const Expression* value = parseNot();
    while (at("and")) {
        const std::string_view word = take();
        value = make(Form::And, word, {value, parseNot()});
    }
    return value;
}

const Expression* Parser::parseNot() {
    if (!at("not"))
        return parseComparison();
    const Nesting nesting(*this);
    const std::string_view word = take();
    return make(Form::Not, word, {parseNot()});
}

std::optional<Comparison> Parser::takeComparison() {
    constexpr std::string_view symbols[] = {"==", "!=", "<", "<=", ">", ">=", "in"};
    if (at("not") && at("in", 1)) {
        m_next += 2;
        return Comparison::NotIn;
    }
    for (std::size_t i = 0; i < std::size(symbols); ++i)
        if (skip(symbols[i]))
            return static_cast<Comparison>(i);
    return std::nullopt;
}

const Expression* Parser::parseComparison() {
    const Expression* first = parseArithmetic(0);
    Expression* chain = nullptr;
    for (std::string_view symbol = peek(); const auto comparison = takeComparison(); symbol = peek()) {
        if (!chain)
            chain = make(Form::Compare, symbol, {first});
        Expression* link = make(Form::Link, symbol, {parseArithmetic(0)});
        link->comparison = *comparison;
        chain->operands.push_back(link);
    }
    return chain ? chain : first;
}

const Expression* Parser::parseArithmetic(int level) {
    const auto parseOperand = [&] {
        return level == 0 ? parseConcatenation() : level == 1 ? parseArithmetic(2) : parseUnary();
    };
    const Expression* value = parseOperand();
    while (at(TokenKind::Operator)) {
        const auto* symbol = std::ranges::find(operatorSymbols, peek(), &OperatorSymbol::text);
        if (symbol == std::end(operatorSymbols) || symbol->level != level)
            break;
        const std::string_view text = take();
        Expression* operation = make(Form::Arithmetic, text, {value, parseOperand()});
        operation->op = symbol->op;
        value = operation;
    }
    return value;
}

const Expression* Parser::parseConcatenation() {
    const Expression* first = parseArithmetic(1);
    if (!at("~"))
        return first;
    Expression* parts = make(Form::Concatenate, peek(), {first});
    while (skip("~"))
        parts->operands.push_back(parseArithmetic(1));
    return parts;
}

const Expression* Parser::parseUnary(bool withFilters) {
    const Expression* value = nullptr;
    if (at("-") || at("+")) {
        const Nesting nesting(*this);
        const std::string_view sign = take();
        value = make(sign == "-" ? Form::Negate : Form::Plus, sign, {parseUnary(false)});
    } else {
        value = parsePostfix(parsePrimary());
    }
    return withFilters ? parseFilters(value) : value;
}

const Expression* Parser::parsePrimary() {
    if (at(TokenKind::Name))
        return parseName();
    if (at(TokenKind::String) || at(TokenKind::Integer) || at(TokenKind::Float))
        return parseLiteral();
    if (at("[") || at("{"))
        return parseCollection();
    if (!skip("("))
        refuseNext("a value");
    const Expression* inner = parseTuple(true, true);
    expect(")");
    return inner;
}

const Expression* Parser::parseName() {
    const std::string_view name = take();
    if (Value constant = namedConstant(name); !constant.isMissing())
        return makeConstant(name, std::move(constant));
    m_uses.loop += name == "loop";
    m_uses.caller += name == "caller";
    m_uses.varargs += name == "varargs";
    m_uses.kwargs += name == "kwargs";
    return make(Form::Name, name);
}

const Expression* Parser::parseLiteral() {
    const std::string_view first = peek();
    if (at(TokenKind::Float))
        return makeConstant(first, floatFromText(take()).value_or(0));
    if (at(TokenKind::Integer)) {
        const auto number = caught([&] { return integerFromText(take(), 0); });
        if (!number || !*number)
            refuse(first, number ? fmt::format("'{}' is not a number", first) : number.error().message);
        return makeConstant(first, **number);
    }
    std::string text;
    while (at(TokenKind::String)) {
        const std::string_view literal = take();
        const std::optional<std::string> part = decodeString(literal);
        if (!part)
            refuse(literal, "This string has an incomplete \\x, \\u or \\U escape",
                   "Write \\\\ for a backslash.");
        text += *part;
    }
    return makeConstant(first, std::move(text));
}

const Expression* Parser::parseCollection() {
    const bool isDict = at("{");
    const std::string_view closer = isDict ? "}" : "]";
    Expression* collection = make(isDict ? Form::Dict : Form::List, take());
    while (!at(closer)) {
        collection->operands.push_back(parseExpression());
        if (isDict) {
            expect(":");
            collection->operands.push_back(parseExpression());
        }
        if (!at(closer) && !skip(","))
            refuseNext(fmt::format("',' or '{}'", closer));
    }
    take();
    return collection;
}

const Expression* Parser::parsePostfix(const Expression* subject) {
    while (true) {
        if (skip(".")) {
            const std::string_view name = peek();
            subject = at(TokenKind::Integer)
                          ? make(Form::Item, name, {subject, parseLiteral()})
                          : make(Form::Attribute, expect(TokenKind::Name, "a name"), {subject});
        } else if (at("[")) {
            subject = parseSubscript(subject);
        } else if (at("(")) {
            subject = parseCall(subject);
        } else {
            return subject;
        }
    }
}

const Expression* Parser::parseSubscript(const Expression* subject) {
    const std::string_view bracket = take();
    const auto parseBound = [&] {
        return at(":") || at("]") ? makeConstant(bracket, nullptr) : parseExpression();
    };
    Expression* subscript = make(Form::Item, bracket, {subject, at(":") ? parseBound() : parseTuple()});
    if (skip(":")) {
        subscript->kind = Form::Slice;
        subscript->operands.push_back(parseBound());
        subscript->operands.push_back(skip(":") ? parseBound() : makeConstant(bracket, nullptr));
    }
    expect("]");
    return subscript;
}

const Expression* Parser::parseCall(const Expression* callee) {
    const bool returns = callee->kind == Form::Name && callee->text == "return";
    Expression* call = make(returns ? Form::Return : Form::Call, callee->text, {callee});
    parseArguments(*call);
    return call;
}

void Parser::parseArguments(Expression& call) {
    expect("(");
    bool named = false;
    while (!at(")")) {
        const std::string_view start = peek();
        if (skip("*") || skip("**")) {
            call.operands.push_back(
                make(start == "*" ? Form::Spread : Form::SpreadNames, start, {parseExpression()}));
        } else if (at(TokenKind::Name) && at("=", 1)) {
            m_next += 2;
            named = true;
            call.operands.push_back(make(Form::Keyword, start, {parseExpression()}));
        } else {
            call.operands.push_back(parseExpression());
            if (named)
                refuse(start, "An argument without a name follows one with a name");
        }
        if (!at(")") && !skip(","))
            refuseNext("',' or ')'");
    }
    take();
}

const Expression* Parser::parseFilters(const Expression* subject) {
    while (true) {
        if (skip("|"))
            subject = parseFilter(subject);
        else if (skip("is"))
            subject = parseTest(subject);
        else if (at("("))
            subject = parseCall(subject);
        else
            return subject;
    }
}

const Expression* Parser::parseFilter(const Expression* subject) {
    Expression* filter = make(Form::Filter, expect(TokenKind::Name, "the name of a filter"), {subject});
    filter->builtin = filters().find(filter->text);
    while (skip(".")) {
        expect(TokenKind::Name, "a name");
        filter->builtin = nullptr;
    }
    if (!filter->builtin)
        filter->constant = fmt::format("There is no filter named '{}'", filter->text);
    if (at("("))
        parseArguments(*filter);
    return filter;
}

const Expression* Parser::parseTest(const Expression* subject) {
    const bool negated = skip("not");
    Expression* test = make(Form::Filter, expect(TokenKind::Name, "the name of a test"), {subject});
    test->builtin = tests().find(test->text);
    if (!test->builtin)
        test->constant = fmt::format("There is no test named '{}'", test->text);
    const bool wordFollows = at(TokenKind::Name) && !at("else") && !at("or") && !at("and");
    if (at("("))
        parseArguments(*test);
    else if (wordFollows || at(TokenKind::String) || at(TokenKind::Integer) || at(TokenKind::Float) ||
             at("[") || at("{"))
        test->operands.push_back(parsePostfix(parsePrimary()));
    return negated ? make(Form::Not, test->text, {test}) : test;
}

} // namespace daybook::jinja
