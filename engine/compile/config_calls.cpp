#include "compile/config_calls.h"

#include "base/lines.h"
#include "base/text.h"

#include <algorithm>

namespace daybook {

KeyPath keyPathOf(std::string_view key) {
    const auto parts = split(key, ".");
    return {parts.begin(), parts.end()};
}

std::optional<ConfigCalls::Lookup> ConfigCalls::lookUp(const KeyPath& path) const {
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

std::vector<ConfigCalls::Brackets> ConfigCalls::calls() const {
    std::vector<Brackets> found;
    int conditions = 0;
    for (std::size_t i = 1; i < m_tokens.size(); ++i) {
        if (is(i - 1, jinja::TokenKind::StatementBegin))
            conditions += text(i) == "if" || text(i) == "for"         ? 1
                          : text(i) == "endif" || text(i) == "endfor" ? -1
                                                                      : 0;
        if (!is(i, jinja::TokenKind::Name) || text(i) != "config" || text(i + 1) != "(" || text(i - 1) == ".")
            continue;
        // `config({'key': value})` is an older way to write the same.
        if (auto call = brackets(text(i + 2) == "{" ? i + 2 : i + 1)) {
            call->conditional = conditions > 0;
            found.push_back(std::move(*call));
        }
    }
    return found;
}

ConfigCalls::Argument ConfigCalls::argumentBetween(std::size_t first, std::size_t last) const {
    Argument argument{{}, first, std::min(first + 2, last), last};
    if (is(first, jinja::TokenKind::Name) && text(first + 1) == "=")
        argument.key = text(first);
    else if (is(first, jinja::TokenKind::String) && text(first + 1) == ":")
        argument.key = text(first).substr(1, text(first).size() - 2);
    return argument;
}

std::optional<ConfigCalls::Brackets> ConfigCalls::brackets(std::size_t open) const {
    Brackets read{.open = open};
    int depth = 0;
    for (std::size_t i = open + 1, first = i; i < m_tokens.size() && !is(i, jinja::TokenKind::Text); ++i) {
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

bool ConfigCalls::isLiteral(const Argument& argument) const {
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

ConfigCalls::Lookup ConfigCalls::descend(const Brackets& holder, const KeyPath& path,
                                         std::size_t depth) const {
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

std::optional<ConfigArgument> findConfigArgument(std::string_view source, const KeyPath& path) {
    const ConfigCalls calls(source);
    const auto found = calls.lookUp(path);
    if (!found || !found->argument)
        return std::nullopt;
    const std::size_t begin = calls.begin(found->argument->value);
    return ConfigArgument{spanAt(source, begin, calls.end(found->argument->last) - begin), found->computed};
}

} // namespace daybook
