#pragma once

#include "base/result.h"
#include "jinja/tokens.h"

#include <optional>
#include <string>
#include <vector>

namespace daybook {

/// An argument's name, and then keys within the dicts that it is given.
using KeyPath = std::vector<std::string>;

/// `meta.daybook_index` leads into the dict `meta`.
KeyPath keyPathOf(std::string_view key);

/// The `config()` calls of a text, as they are written. Places are indexes of its tokens.
class ConfigCalls {
public:
    /// From `first` to `last`, both inclusive.
    struct Argument {
        std::string key;
        std::size_t first = 0;
        std::size_t value = 0;
        std::size_t last = 0;
    };

    /// A call's brackets, or a dict's.
    struct Brackets {
        std::size_t open = 0;
        std::size_t close = 0;
        std::vector<Argument> arguments;
        bool conditional = false;
    };

    /// How far a path leads: to `argument` of `holder`, or to a holder that lacks the next key.
    struct Lookup {
        Brackets holder;
        std::optional<Argument> argument;
        std::size_t depth = 0;
        bool computed = false;
    };

    explicit ConfigCalls(std::string_view source) : m_source(source), m_tokens(jinja::tokenize(source)) {}

    std::string_view text(std::size_t i) const { return i < m_tokens.size() ? m_tokens[i].in(m_source) : ""; }
    /// In bytes.
    std::size_t begin(std::size_t i) const { return m_tokens[i].offset; }
    std::size_t end(std::size_t i) const { return m_tokens[i].offset + m_tokens[i].length; }

    /// Nullopt if there is no call that always runs, and none that names the path.
    std::optional<Lookup> lookUp(const KeyPath& path) const;

private:
    bool is(std::size_t i, jinja::TokenKind kind) const {
        return i < m_tokens.size() && m_tokens[i].kind == kind;
    }
    std::vector<Brackets> calls() const;
    Argument argumentBetween(std::size_t first, std::size_t last) const;
    std::optional<Brackets> brackets(std::size_t open) const;
    bool isLiteral(const Argument& argument) const;
    Lookup descend(const Brackets& holder, const KeyPath& path, std::size_t depth) const;

    std::string_view m_source;
    std::vector<jinja::Token> m_tokens;
};

struct ConfigArgument {
    Span span; ///< Of its value, or of the expression that it comes out of.
    /// Not a literal, or set under a condition or more than once.
    bool computed = false;
};

std::optional<ConfigArgument> findConfigArgument(std::string_view source, const KeyPath& path);

} // namespace daybook
