#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace daybook::jinja {

enum class TokenKind : std::uint8_t {
    Text,    ///< Outside Jinja, or inside `{% raw %}`.
    Comment, ///< With its `{#` and `#}`.
    ExpressionBegin,
    ExpressionEnd,
    StatementBegin,
    StatementEnd,
    Name, ///< Keywords too: see isKeyword.
    String,
    Integer,
    Float,
    Operator, ///< Brackets and punctuation too.
    Invalid,  ///< A stray character, or a string that is not closed, up to the end of its line.
};

struct Token {
    TokenKind kind = TokenKind::Text;
    std::uint32_t offset = 0; ///< In bytes.
    std::uint32_t length = 0;

    std::string_view in(std::string_view source) const { return source.substr(offset, length); }
};

/// Never fails. Tokens come in order, and cover all of the source but the white space inside tags. A
/// delimiter includes its `-` or `+`. A tag that is left open ends where the next one begins.
std::vector<Token> tokenize(std::string_view source);

/// Whether a name is one of the language's own words, such as `endfor`, `in` or `true`.
bool isKeyword(std::string_view name);

/// For completion.
std::vector<std::string_view> filterNames();

} // namespace daybook::jinja
