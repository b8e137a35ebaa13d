#include "jinja/python/unicode.h"
#include "jinja/syntax/parser.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

using Tag = Statement::Kind;

bool closesBlock(std::string_view tag) {
    return tag.starts_with("end") || tag == "else" || tag == "elif";
}

} // namespace

Statement* Parser::make(Statement::Kind kind, std::string_view text) {
    return &m_program.statements.emplace_back(Statement{.kind = kind, .text = text});
}

void Parser::parseTemplate() {
    constexpr std::size_t maxTokens = 2'000'000;
    if (m_tokens.size() > maxTokens)
        refuse(m_tokens[maxTokens].in(m_source),
               "The template has more than 2,000,000 words and signs of Jinja",
               "Keep long lists of data in a seed.");
    parseBody(m_program.body, {});
}

void Parser::parseBody(Body& body, std::initializer_list<std::string_view> closers) {
    const Nesting nesting(*this);
    while (!atEnd()) {
        if (at(TokenKind::Text)) {
            parseText(body);
        } else if (at(TokenKind::Comment)) {
            if (const std::string_view comment = take(); !comment.substr(2).ends_with("#}"))
                refuse(comment.substr(0, 2), "This comment is not closed", "Close it with #}.");
        } else if (at(TokenKind::ExpressionBegin)) {
            Statement* print = make(Tag::Print, m_openTag = take());
            print->value = parseTuple();
            expect(TokenKind::ExpressionEnd, "'}}'");
            body.push_back(print);
        } else {
            m_openTag = take();
            const std::string_view tag = peek();
            if (at(TokenKind::Name) && std::ranges::find(closers, tag) != closers.end())
                return;
            if (closesBlock(tag) && closers.size() > 0)
                refuse(tag, fmt::format("Expected '{}', but found '{}'", *std::prev(closers.end()), tag),
                       "Blocks close in the reverse of the order in which they open.");
            parseStatement(body);
            expect(TokenKind::StatementEnd, "'%}'");
        }
    }
}

Body Parser::parseBlock(std::string_view opener, std::initializer_list<std::string_view> closers) {
    skip(":");
    expect(TokenKind::StatementEnd, "'%}'");
    Body body;
    parseBody(body, closers);
    if (atEnd())
        refuse(opener, fmt::format("This '{}' block is not closed", opener),
               fmt::format("End it with {{% end{} %}}.", opener));
    return body;
}

Body Parser::parseWholeBlock(std::string_view opener) {
    Body body = parseBlock(opener, {fmt::format("end{}", opener)});
    take();
    return body;
}

void Parser::parseText(Body& body) {
    const std::string_view before = m_next > 0 ? m_tokens[m_next - 1].in(m_source) : "";
    std::string_view text = take();
    if (before.size() >= 3 && before[before.size() - 3] == '-' && before != "{#-#}")
        text = stripLeft(text);
    if (peek().size() >= 3 && peek()[2] == '-')
        text = stripRight(text);
    if (!text.empty())
        body.push_back(make(Tag::Text, text));
}

void Parser::parseStatement(Body& body) {
    using Parse = const Statement* (Parser::*)(std::string_view);
    static constexpr std::pair<std::string_view, Parse> parsers[] = {
        {"if", &Parser::parseIf},
        {"set", &Parser::parseSet},
        {"for", &Parser::parseFor},
        {"macro", &Parser::parseDefinition},
        {"test", &Parser::parseDefinition},
        {"materialization", &Parser::parseDefinition},
        {"call", &Parser::parseCallBlock},
        {"filter", &Parser::parseFilterBlock},
        {"with", &Parser::parseWith},
        {"break", &Parser::parseLoopControl},
        {"continue", &Parser::parseLoopControl},
    };
    const std::string_view tag = expect(TokenKind::Name, "the name of a tag");
    const auto* parser = std::ranges::find_if(parsers, [&](const auto& entry) { return entry.first == tag; });
    if (parser != std::end(parsers)) {
        body.push_back((this->*parser->second)(tag));
    } else if (tag == "do" || tag == "print") {
        Statement* statement = make(tag == "do" ? Tag::Do : Tag::Print, tag);
        statement->value = parseTuple();
        body.push_back(statement);
    } else if (tag == "raw" || tag == "docs" || tag == "snapshot") {
        if (tag != "raw")
            expect(TokenKind::Name, "a name");
        std::ranges::copy(parseWholeBlock(tag), std::back_inserter(body));
    } else if (closesBlock(tag)) {
        refuse(tag, fmt::format("'{}' belongs to no open block", tag));
    } else if (tag == "include" || tag == "import" || tag == "from" || tag == "extends" || tag == "block") {
        refuse(tag, fmt::format("The tag '{}' cannot be used in a dbt project", tag),
               "Share code through macros.");
    } else {
        refuse(tag, fmt::format("There is no tag named '{}'", tag),
               at("(") || at(".") ? "To call something, write {% do ... %} or {{ ... }}." : "");
    }
}

const Statement* Parser::parseIf(std::string_view tag) {
    Statement* statement = make(Tag::If, tag);
    for (std::string_view word = tag; word != "endif"; word = take()) {
        Statement* branch = make(Tag::Branch, word);
        branch->condition = word == "else" ? nullptr : parseTuple(false);
        branch->body =
            word == "else" ? parseBlock(tag, {"endif"}) : parseBlock(tag, {"elif", "else", "endif"});
        statement->body.push_back(branch);
    }
    return statement;
}

const Statement* Parser::parseFor(std::string_view tag) {
    Statement* loop = make(Tag::For, tag);
    loop->target = parseTarget();
    expect("in");
    loop->value = parseTuple(false);
    if (skip("if"))
        loop->condition = parseExpression();
    loop->recursive = skip("recursive");
    const int usesBefore = m_uses.loop;
    ++m_loops;
    loop->body = parseBlock(tag, {"else", "endfor"});
    --m_loops;
    loop->usesLoop = m_uses.loop > usesBefore;
    if (take() == "else")
        loop->otherwise = parseWholeBlock(tag);
    return loop;
}

const Statement* Parser::parseSet(std::string_view tag) {
    Statement* set = make(Tag::Set, tag);
    set->target = parseTarget();
    if (skip("=")) {
        set->value = parseTuple();
        return set;
    }
    set->kind = Tag::SetBlock;
    set->value = make(Expression::Kind::BlockText, tag);
    while (skip("|"))
        set->value = parseFilter(set->value);
    set->body = parseWholeBlock(tag);
    return set;
}

const Statement* Parser::parseWith(std::string_view tag) {
    Statement* with = make(Tag::With, tag);
    while (!at(TokenKind::StatementEnd)) {
        if (!with->bindings.empty())
            expect(",");
        const Expression* target = parseTarget();
        expect("=");
        with->bindings.push_back({target, parseExpression()});
    }
    with->body = parseWholeBlock(tag);
    return with;
}

const Statement* Parser::parseFilterBlock(std::string_view tag) {
    Statement* filter = make(Tag::Filter, tag);
    filter->value = make(Expression::Kind::BlockText, tag);
    do
        filter->value = parseFilter(filter->value);
    while (skip("|"));
    filter->body = parseWholeBlock(tag);
    return filter;
}

const Statement* Parser::parseDefinition(std::string_view tag) {
    Statement* macro = make(Tag::Macro, expect(TokenKind::Name, "a name"));
    if (tag != "materialization")
        parseParameters(*macro);
    while (tag == "materialization" && skip(",")) {
        expect(TokenKind::Name, "'default' or adapter='name'");
        if (skip("="))
            parseExpression();
    }
    parseMacroBody(*macro, tag);
    return macro;
}

const Statement* Parser::parseCallBlock(std::string_view tag) {
    Statement* block = make(Tag::CallBlock, tag);
    if (at("("))
        parseParameters(*block);
    block->value = parseExpression();
    if (block->value->kind != Expression::Kind::Call)
        refuse(tag, "A 'call' block needs a call, such as statement('name')");
    parseMacroBody(*block, tag);
    return block;
}

const Statement* Parser::parseLoopControl(std::string_view tag) {
    if (m_loops == 0)
        refuse(tag, fmt::format("'{}' is outside any loop", tag));
    return make(tag == "break" ? Tag::Break : Tag::Continue, tag);
}

void Parser::parseParameters(Statement& macro) {
    expect("(");
    while (!skip(")")) {
        const Expression* name =
            make(Expression::Kind::Name, expect(TokenKind::Name, "the name of a parameter"));
        const Expression* fallback = skip("=") ? parseExpression() : nullptr;
        if (!fallback && !macro.bindings.empty() && macro.bindings.back().value)
            refuse(name->text,
                   fmt::format("'{}' needs a default, as the parameter before it has one", name->text));
        macro.bindings.push_back({name, fallback});
        if (!at(")") && !skip(","))
            refuseNext("',' or ')'");
    }
}

void Parser::parseMacroBody(Statement& macro, std::string_view tag) {
    const Uses before = m_uses;
    const int loops = std::exchange(m_loops, 0);
    macro.body = parseWholeBlock(tag);
    m_loops = loops;
    const auto isImplicit = [&](std::string_view name) {
        return std::ranges::none_of(macro.bindings,
                                    [&](const Binding& binding) { return binding.target->text == name; });
    };
    macro.usesCaller = m_uses.caller > before.caller && isImplicit("caller");
    macro.usesVarargs = m_uses.varargs > before.varargs && isImplicit("varargs");
    macro.usesKwargs = m_uses.kwargs > before.kwargs && isImplicit("kwargs");
}

} // namespace daybook::jinja
