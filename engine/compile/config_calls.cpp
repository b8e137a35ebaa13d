#include "compile/outline.h"
#include "jinja/operations.h"
#include "jinja/tokens.h"

#include <algorithm>

namespace daybook {
namespace {

using jinja::TokenKind;

/// A key and its value in a `config()` call, as written.
struct CallArgument {
    std::string key; ///< A key of `meta` is `meta.key`.
    YamlPlace keyPlace;
    YamlPlace valuePlace;
    bool literal = false;
};

class ConfigCallScanner {
public:
    explicit ConfigCallScanner(std::string_view source)
        : m_source(source), m_tokens(jinja::tokenize(source)) {}

    std::vector<CallArgument> scan() {
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            if (m_tokens[i].kind == TokenKind::StatementBegin)
                m_conditions += is(i + 1, "if") || is(i + 1, "for")         ? 1
                                : is(i + 1, "endif") || is(i + 1, "endfor") ? -1
                                                                            : 0;
            if (is(i, "config") && is(i + 1, "(") && !is(i - 1, "."))
                i = readArguments(is(i + 2, "{") ? i + 3 : i + 2, "");
        }
        return std::move(m_arguments);
    }

private:
    bool is(std::size_t i, std::string_view text) const {
        return i < m_tokens.size() && m_tokens[i].kind != TokenKind::Text && m_tokens[i].in(m_source) == text;
    }

    /// The comma or closing bracket after the value that starts here.
    std::size_t valueEnd(std::size_t i) const {
        for (int depth = 0; i < m_tokens.size() && m_tokens[i].kind != TokenKind::ExpressionEnd; ++i) {
            depth += is(i, "(") || is(i, "[") || is(i, "{")   ? 1
                     : is(i, ")") || is(i, "]") || is(i, "}") ? -1
                                                              : 0;
            if (depth < 0 || (depth == 0 && is(i, ",")))
                break;
        }
        return i;
    }

    bool isLiteral(std::size_t i) const {
        static constexpr std::array words = {"true", "false", "none", "True", "False", "None", "(", ")",
                                             "[",    "]",     "{",    "}",    ",",     ":",    "-"};
        const TokenKind kind = m_tokens[i].kind;
        return kind == TokenKind::String || kind == TokenKind::Integer || kind == TokenKind::Float ||
               std::ranges::find(words, m_tokens[i].in(m_source)) != words.end();
    }

    YamlPlace placeOf(std::size_t first, std::size_t last) const {
        const std::string_view before = m_source.substr(0, m_tokens[first].offset);
        return {m_tokens[first].offset, m_tokens[last].offset + m_tokens[last].length,
                static_cast<int>(std::ranges::count(before, '\n')) + 1,
                static_cast<int>(before.size() - before.rfind('\n'))};
    }

    /// Reads `key=value` or `'key': value` up to the closing bracket, whose place it gives.
    std::size_t readArguments(std::size_t i, const std::string& prefix) {
        for (;; ++i) {
            const std::size_t end = valueEnd(i);
            if (i + 2 < end && (is(i + 1, "=") || is(i + 1, ":"))) {
                const std::string_view written = m_tokens[i].in(m_source);
                const std::string key = prefix + jinja::parseLiteral(written).value_or(written).str();
                bool literal = m_conditions == 0;
                for (std::size_t part = i + 2; part < end; ++part)
                    literal = literal && isLiteral(part);
                m_arguments.push_back({key, placeOf(i, i), placeOf(i + 2, end - 1), literal});
                if (key == "meta" && is(i + 2, "{"))
                    readArguments(i + 3, "meta.");
            }
            i = end;
            if (!is(i, ","))
                return i;
        }
    }

    std::string_view m_source;
    std::vector<jinja::Token> m_tokens;
    std::vector<CallArgument> m_arguments;
    int m_conditions = 0;
};

} // namespace

std::vector<Setting> locatedSettings(const Node& node) {
    std::vector<Setting> settings = node.settings.all();
    std::erase_if(settings, [](const Setting& setting) { return setting.file.empty(); });
    if (!node.source || node.source->role == FileRole::Properties)
        return settings;
    const std::vector<CallArgument> arguments = ConfigCallScanner(node.source->text).scan();
    for (Setting& setting : settings) {
        const int callLine = setting.keyPlace.line;
        const auto names = [&](const CallArgument& argument) {
            return argument.key == setting.key && argument.keyPlace.line >= callLine;
        };
        const auto found = std::ranges::find_if(arguments, names);
        if (setting.layer != ConfigLayer::ConfigCall || found == arguments.end())
            continue;
        setting.keyPlace = found->keyPlace;
        setting.value.place = found->valuePlace;
        setting.value.style = found->literal ? YamlStyle::Plain : YamlStyle::Computed;
    }
    return settings;
}

} // namespace daybook
