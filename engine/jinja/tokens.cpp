#include "jinja/tokens.h"

#include "base/text.h"
#include "jinja/python/unicode.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

bool isDecimalDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isHexDigit(char c) {
    return isDecimalDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

bool isAsciiNamePart(char c) {
    return isDecimalDigit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

class Lexer {
public:
    explicit Lexer(std::string_view source) : m_source(source) { m_tokens.reserve(source.size() / 8 + 4); }

    std::vector<Token> run() {
        while (m_at < m_source.size()) {
            std::size_t tag = m_source.find('{', m_at);
            while (tag != std::string_view::npos && !opensTag(tag))
                tag = m_source.find('{', tag + 1);
            addUpTo(TokenKind::Text, tag);
            if (m_at == m_source.size())
                break;
            if (at(m_at + 1) == '#')
                readComment();
            else
                readTag();
        }
        return std::move(m_tokens);
    }

private:
    char at(std::size_t offset) const { return offset < m_source.size() ? m_source[offset] : '\0'; }

    bool opensTag(std::size_t offset) const {
        const char second = at(offset + 1);
        return at(offset) == '{' && (second == '{' || second == '%' || second == '#');
    }

    void addUpTo(TokenKind kind, std::size_t end) {
        end = std::min(end, m_source.size());
        if (end > m_at)
            m_tokens.push_back(
                {kind, static_cast<std::uint32_t>(m_at), static_cast<std::uint32_t>(end - m_at)});
        m_at = end;
    }

    std::size_t afterSpace(std::size_t offset) const {
        while (at(offset) == ' ' || at(offset) == '\n')
            ++offset;
        if (at(offset) > ' ' && (at(offset) & 0x80) == 0)
            return offset;
        return m_source.size() - stripLeft(m_source.substr(offset)).size();
    }

    std::size_t afterSign(std::size_t offset) const {
        return at(offset) == '-' || at(offset) == '+' ? offset + 1 : offset;
    }

    void readComment() {
        const std::size_t end = m_source.find("#}", m_at + 2);
        addUpTo(TokenKind::Comment, end == std::string_view::npos ? end : end + 2);
    }

    /// Whether `{% word %}` starts here.
    bool isBareTag(std::size_t offset, std::string_view word) const {
        const std::size_t start = afterSpace(afterSign(offset + 2));
        return m_source.substr(start).starts_with(word) &&
               m_source.substr(afterSign(afterSpace(start + word.size()))).starts_with("%}");
    }

    void readTag() {
        const bool statement = at(m_at + 1) == '%';
        const bool raw = statement && isBareTag(m_at, "raw");
        addUpTo(statement ? TokenKind::StatementBegin : TokenKind::ExpressionBegin, afterSign(m_at + 2));
        readInside(statement);
        if (!raw)
            return;
        std::size_t end = m_source.find("{%", m_at);
        while (end != std::string_view::npos && !isBareTag(end, "endraw"))
            end = m_source.find("{%", end + 2);
        addUpTo(TokenKind::Text, end);
    }

    void readInside(bool statement) {
        int braces = 0;
        for (m_at = afterSpace(m_at); m_at < m_source.size() && !opensTag(m_at); m_at = afterSpace(m_at)) {
            const std::size_t end = afterSign(m_at);
            if (at(end + 1) == '}' && (statement ? at(end) == '%' : at(end) == '}' && braces == 0)) {
                addUpTo(statement ? TokenKind::StatementEnd : TokenKind::ExpressionEnd, end + 2);
                return;
            }
            const char c = at(m_at);
            braces = std::max(braces + (c == '{' ? 1 : c == '}' ? -1 : 0), 0);
            if (isDecimalDigit(c))
                readNumber();
            else if (isAsciiNamePart(c) || (c & 0x80) != 0)
                readName();
            else if (c == '\'' || c == '"')
                readString(c);
            else
                readOperator(c);
        }
    }

    void readName() {
        std::size_t end = m_at;
        for (std::size_t next = end; next < m_source.size(); end = next) {
            const bool isAsciiByte = (at(next) & 0x80) == 0;
            if (isAsciiByte ? !isAsciiNamePart(at(next++)) : isSpace(nextCharacter(m_source, next)))
                break;
        }
        addUpTo(TokenKind::Name, std::max(end, m_at + 1));
    }

    std::size_t afterDigits(std::size_t offset, bool (*isDigit)(char) = isDecimalDigit) const {
        while (isDigit(at(offset)) || (at(offset) == '_' && isDigit(at(offset + 1))))
            ++offset;
        return offset;
    }

    void readNumber() {
        const char base = static_cast<char>(at(m_at + 1) | 0x20);
        if (at(m_at) == '0' && (base == 'x' || base == 'o' || base == 'b')) {
            addUpTo(TokenKind::Integer, afterDigits(m_at + 2, isHexDigit));
            return;
        }
        const std::size_t whole = afterDigits(m_at);
        std::size_t end = whole;
        // In `rows.0.1` each number is an index.
        if (m_source[m_at - 1] != '.') {
            if (at(end) == '.' && isDecimalDigit(at(end + 1)))
                end = afterDigits(end + 1);
            if ((at(end) | 0x20) == 'e' && isDecimalDigit(at(afterSign(end + 1))))
                end = afterDigits(afterSign(end + 1));
        }
        addUpTo(end == whole ? TokenKind::Integer : TokenKind::Float, end);
    }

    void readString(char quote) {
        bool& neverCloses = quote == '"' ? m_doubleQuoteNeverCloses : m_singleQuoteNeverCloses;
        for (std::size_t i = m_at + 1; !neverCloses && i < m_source.size(); i += m_source[i] == '\\' ? 2 : 1)
            if (m_source[i] == quote) {
                addUpTo(TokenKind::String, i + 1);
                return;
            }
        neverCloses = true;
        addUpTo(TokenKind::Invalid, m_source.find('\n', m_at));
    }

    void readOperator(char c) {
        const char next = at(m_at + 1);
        const bool pair = ((c == '*' || c == '/') && next == c) ||
                          (next == '=' && (c == '=' || c == '!' || c == '<' || c == '>'));
        const bool known = pair || std::string_view("+-*/%~[](){}<>=.:|,").find(c) != std::string_view::npos;
        addUpTo(known ? TokenKind::Operator : TokenKind::Invalid, m_at + (pair ? 2 : 1));
    }

    std::string_view m_source;
    std::size_t m_at = 0;
    std::vector<Token> m_tokens;
    bool m_singleQuoteNeverCloses = false;
    bool m_doubleQuoteNeverCloses = false;
};

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    return Lexer(source).run();
}

bool isKeyword(std::string_view name) {
    static const std::vector<std::string_view> keywords = split(
        "False None True and break call continue do docs elif else "
        "endcall enddocs endfilter endfor endif endmacro endmaterialization endraw endset endsnapshot endtest "
        "endwith false filter for if in is macro materialization none not "
        "or raw recursive set snapshot test true with",
        " ");
    return std::ranges::binary_search(keywords, name);
}

} // namespace daybook::jinja
