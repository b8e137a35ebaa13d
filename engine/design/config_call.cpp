#include "design/config_call.h"

#include "base/text.h"
#include "design/text_change.h"
#include "jinja/tokens.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::design {
namespace {

/// Indexes of tokens, both inclusive.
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

class CallReader {
public:
    explicit CallReader(std::string_view source) : m_source(source), m_tokens(jinja::tokenize(source)) {}

    std::string_view text(std::size_t i) const { return i < m_tokens.size() ? m_tokens[i].in(m_source) : ""; }
    std::size_t begin(std::size_t i) const { return m_tokens[i].offset; }
    std::size_t end(std::size_t i) const { return m_tokens[i].offset + m_tokens[i].length; }

    /// Nullopt if there is no call that always runs, and none that names the path.
    std::optional<Lookup> lookUp(const KeyPath& path) const {
        std::optional<Lookup> found;
        std::optional<Lookup> home;
        for (const Brackets& call : calls()) {
            Lookup inside = descend(call, path, 0);
            if (inside.argument) {
                inside.computed = inside.computed || call.conditional || found;
                found = std::move(inside);
            } else if (!call.conditional && (!home || inside.depth > home->depth)) {
                home = std::move(inside);
            }
        }
        return found ? found : home;
    }

private:
    bool is(std::size_t i, jinja::TokenKind kind) const {
        return i < m_tokens.size() && m_tokens[i].kind == kind;
    }

    std::vector<Brackets> calls() const {
        std::vector<Brackets> found;
        int conditions = 0;
        for (std::size_t i = 1; i < m_tokens.size(); ++i) {
            if (is(i - 1, jinja::TokenKind::StatementBegin))
                conditions += text(i) == "if" ? 1 : text(i) == "endif" ? -1 : 0;
            if (!is(i, jinja::TokenKind::Name) || text(i) != "config" || text(i + 1) != "(" ||
                text(i - 1) == ".")
                continue;
            // `config({'key': value})` is an older way to write the same.
            if (auto call = brackets(text(i + 2) == "{" ? i + 2 : i + 1)) {
                call->conditional = conditions > 0;
                found.push_back(std::move(*call));
            }
        }
        return found;
    }

    Argument argumentBetween(std::size_t first, std::size_t last) const {
        Argument argument{{}, first, std::min(first + 2, last), last};
        if (is(first, jinja::TokenKind::Name) && text(first + 1) == "=")
            argument.key = text(first);
        else if (is(first, jinja::TokenKind::String) && text(first + 1) == ":")
            argument.key = text(first).substr(1, text(first).size() - 2);
        return argument;
    }

    std::optional<Brackets> brackets(std::size_t open) const {
        Brackets read{.open = open};
        int depth = 0;
        for (std::size_t i = open + 1, first = i; i < m_tokens.size() && !is(i, jinja::TokenKind::Text);
             ++i) {
            const std::string_view mark = text(i);
            depth += mark == "(" || mark == "[" || mark == "{" ? 1 : 0;
            depth -= mark == ")" || mark == "]" || mark == "}" ? 1 : 0;
            if (depth > 0 || (depth == 0 && mark != ","))
                continue;
            if (i > first)
                read.arguments.push_back(argumentBetween(first, i - 1));
            first = i + 1;
            if (depth < 0) {
                read.close = i;
                return read;
            }
        }
        return std::nullopt;
    }

    bool isLiteral(const Argument& argument) const {
        for (std::size_t i = argument.value; i <= argument.last; ++i) {
            const std::string word = toLower(text(i));
            if (is(i, jinja::TokenKind::Name) && word != "true" && word != "false" && word != "none")
                return false;
            if (is(i, jinja::TokenKind::Operator) && word.find_first_not_of("[]{},:") != std::string::npos &&
                !(word == "-" && i == argument.value))
                return false;
        }
        return true;
    }

    Lookup descend(const Brackets& holder, const KeyPath& path, std::size_t depth) const {
        const auto argument = std::ranges::find(holder.arguments, path[depth], &Argument::key);
        if (argument == holder.arguments.end())
            return {holder, std::nullopt, depth};
        if (depth + 1 == path.size())
            return {holder, *argument, depth, !isLiteral(*argument)};
        const auto dict = text(argument->value) == "{" ? brackets(argument->value) : std::nullopt;
        if (!dict || dict->close != argument->last)
            return {holder, *argument, depth, true};
        return descend(*dict, path, depth + 1);
    }

    std::string_view m_source;
    std::vector<jinja::Token> m_tokens;
};

std::string argumentText(const KeyPath& path, std::size_t depth, const Yaml& value, bool inDict) {
    const std::string written = depth + 1 == path.size()
                                    ? jinjaLiteral(value)
                                    : "{" + argumentText(path, depth + 1, value, true) + "}";
    return inDict ? fmt::format("'{}': {}", path[depth], written) : path[depth] + "=" + written;
}

void addArgument(std::string& source, const CallReader& reader, const Brackets& holder,
                 const std::string& text) {
    if (holder.arguments.empty()) {
        source.insert(reader.end(holder.open), text);
        return;
    }
    const std::size_t begin = reader.begin(holder.arguments.back().first);
    const std::size_t line = lineStart(source, begin);
    const std::string indent = source.substr(line, begin - line);
    const std::string separator = trim(indent).empty() ? std::string(lineEnding(source)) + indent : " ";
    // Nothing may follow `**more`.
    if (reader.text(holder.arguments.back().first) == "**")
        source.insert(begin, text + "," + separator);
    else
        source.insert(reader.end(holder.arguments.back().last), "," + separator + text);
}

tl::unexpected<Diagnostic> computedArgument(const KeyPath& path) {
    return fail(fmt::format("'{}' is computed, so it is not overwritten", join(path, ".")),
                "Change it in the editor.");
}

} // namespace

std::optional<ConfigArgument> findConfigArgument(std::string_view source, const KeyPath& path) {
    const CallReader reader(source);
    const auto found = reader.lookUp(path);
    if (!found || !found->argument)
        return std::nullopt;
    const std::size_t begin = reader.begin(found->argument->value);
    const std::size_t length = reader.end(found->argument->last) - begin;
    return ConfigArgument{spanAt(source, begin, length), std::string(source.substr(begin, length)),
                          found->computed};
}

Result<std::string> setConfigArgument(std::string source, const KeyPath& path, const Yaml& value) {
    const CallReader reader(source);
    const auto found = reader.lookUp(path);
    if (!found)
        return fmt::format("{{{{ config({1}) }}}}{0}{0}{2}", lineEnding(source),
                           argumentText(path, 0, value, false), source);
    if (found->computed)
        return computedArgument(path);
    if (const auto& argument = found->argument) {
        const std::size_t begin = reader.begin(argument->value);
        return source.replace(begin, reader.end(argument->last) - begin, jinjaLiteral(value));
    }
    const bool inDict = reader.text(found->holder.open) == "{";
    addArgument(source, reader, found->holder, argumentText(path, found->depth, value, inDict));
    return source;
}

Result<std::string> removeConfigArgument(std::string source, KeyPath path) {
    const CallReader reader(source);
    const auto found = reader.lookUp(path);
    if (!found || !found->argument)
        return source;
    if (found->computed)
        return computedArgument(path);
    const auto& all = found->holder.arguments;
    if (all.size() == 1 && path.size() > 1) {
        path.pop_back();
        return removeConfigArgument(std::move(source), std::move(path));
    }
    const Argument& argument = *found->argument;
    std::size_t begin = reader.end(found->holder.open);
    std::size_t end = reader.begin(found->holder.close);
    if (argument.first != all.front().first) {
        begin = reader.begin(argument.first - 1);
        end = reader.end(argument.last);
    } else if (all.size() > 1) {
        begin = reader.begin(argument.first);
        end = reader.begin(all[1].first);
    }
    return source.erase(begin, end - begin);
}

std::string jinjaLiteral(const Yaml& value) {
    if (value.isList())
        return "[" + joinMapped(value.items(), ", ", jinjaLiteral) + "]";
    if (value.isMap()) {
        const auto pair = [](const YamlEntry& entry) {
            return jinjaLiteral(Yaml::ofText(entry.key)) + ": " + jinjaLiteral(entry.value);
        };
        return "{" + joinMapped(value.entries(), ", ", pair) + "}";
    }
    if (value.isNull())
        return "none";
    if (value.kind != YamlKind::Text && value.kind != YamlKind::Date)
        return value.text;
    const std::string text = replaceAll(replaceAll(value.text, "\\", "\\\\"), "\n", "\\n");
    if (text.find('\'') != std::string::npos && text.find('"') == std::string::npos)
        return '"' + text + '"';
    return "'" + replaceAll(text, "'", "\\'") + "'";
}

} // namespace daybook::design
