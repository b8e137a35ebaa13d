#include "jinja/syntax/parser.h"

#include "jinja/python/unicode.h"

#include <charconv>

namespace daybook::jinja {

Parser::Nesting::Nesting(Parser& parser) : m_depth(parser.m_depth) {
    constexpr int maxDepth = 150;
    if (m_depth >= maxDepth)
        parser.refuse(parser.peek(),
                      fmt::format("Brackets and blocks are nested more than {} deep", maxDepth));
    ++m_depth;
}

Parser::Parser(Program& program)
    : m_program(program), m_source(program.source), m_tokens(tokenize(m_source)) {}

bool Parser::at(std::string_view text, std::size_t ahead) const {
    if (m_next + ahead >= m_tokens.size())
        return false;
    const Token& token = m_tokens[m_next + ahead];
    return token.length == text.size() &&
           (token.kind == TokenKind::Operator || token.kind == TokenKind::Name) && token.in(m_source) == text;
}

std::string_view Parser::peek() const {
    return atEnd() ? m_source.substr(m_source.size()) : m_tokens[m_next].in(m_source);
}

bool Parser::skip(std::string_view text) {
    const bool found = at(text);
    m_next += found ? 1 : 0;
    return found;
}

std::string_view Parser::expect(std::string_view text) {
    if (!at(text))
        refuseNext(fmt::format("'{}'", text));
    return take();
}

std::string_view Parser::expect(TokenKind kind, std::string_view description) {
    if (!at(kind))
        refuseNext(description);
    return take();
}

void Parser::refuse(std::string_view place, std::string message, std::string hint) const {
    throw Error{{std::move(message), m_program.origin.file, m_program.spanOf(place), std::move(hint)}};
}

void Parser::refuseNext(std::string_view expected) const {
    const std::string_view found = peek();
    if (at(TokenKind::Invalid) && (found[0] == '\'' || found[0] == '"'))
        refuse(found, "This string is not closed", fmt::format("End it with {}.", found[0]));
    const bool inExpression = m_openTag.starts_with("{{");
    const std::string closeIt = fmt::format("Close it with {}.", inExpression ? "}}" : "%}");
    if (atEnd())
        refuse(m_openTag, fmt::format("This {} is not closed", m_openTag), closeIt);
    const std::string message =
        fmt::format("Expected {}, but found '{}'", expected, found.substr(0, offsetOfCharacter(found, 30)));
    const int openLine = m_program.spanOf(m_openTag).line;
    if (openLine != m_program.spanOf(found).line && expected.ends_with("}'"))
        refuse(found, message,
               fmt::format("The {} on line {} is still open. {}", m_openTag, openLine, closeIt));
    if (at(TokenKind::ExpressionBegin))
        refuse(found, message, "Inside a tag, write a name or a call without {{ }}.");
    refuse(found, message);
}

std::optional<std::string> decodeString(std::string_view literal) {
    std::string_view rest = literal.substr(1, literal.size() - 2);
    std::string text;
    for (std::size_t at = rest.find('\\'); at != std::string_view::npos; at = rest.find('\\')) {
        text += rest.substr(0, at);
        const char letter = rest[at + 1];
        const bool octal = letter >= '0' && letter <= '7';
        const std::size_t width = octal ? 3 : letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
        rest.remove_prefix(at + (octal ? 1 : 2));
        if (width > 0) {
            std::uint32_t code = 0;
            const std::string_view field = rest.substr(0, width);
            const char* end =
                std::from_chars(field.data(), field.data() + field.size(), code, octal ? 8 : 16).ptr;
            const auto digits = static_cast<std::size_t>(end - field.data());
            if ((!octal && digits != width) || code > 0x10FFFF)
                return std::nullopt;
            appendCharacter(text, code);
            rest.remove_prefix(digits);
        } else if (const std::size_t known = std::string_view("ntrabfv\\'\"").find(letter);
                   known != std::string_view::npos) {
            text += "\n\t\r\a\b\f\v\\'\""[known];
        } else if (letter != '\n') {
            text += {'\\', letter};
        }
    }
    return text.append(rest);
}

} // namespace daybook::jinja
