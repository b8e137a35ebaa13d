#include "design/editing/config_edit.h"

#include "base/lines.h"
#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::design {
namespace {

std::string argumentText(const KeyPath& path, std::size_t depth, const Yaml& value, bool inDict) {
    const std::string written = depth + 1 == path.size()
                                    ? jinjaLiteral(value)
                                    : "{" + argumentText(path, depth + 1, value, true) + "}";
    return inDict ? fmt::format("'{}': {}", path[depth], written) : path[depth] + "=" + written;
}

void addArgument(std::string& source, const ConfigCalls& calls, const ConfigCalls::Brackets& holder,
                 const std::string& text) {
    if (holder.arguments.empty()) {
        source.insert(calls.end(holder.open), text);
        return;
    }
    const std::size_t begin = calls.begin(holder.arguments.back().first);
    const std::size_t line = lineStart(source, begin);
    const std::string indent = source.substr(line, begin - line);
    const std::string separator = trim(indent).empty() ? std::string(lineEnding(source)) + indent : " ";
    // Nothing may follow `**more`.
    if (calls.text(holder.arguments.back().first) == "**")
        source.insert(begin, text + "," + separator);
    else
        source.insert(calls.end(holder.arguments.back().last), "," + separator + text);
}

tl::unexpected<Diagnostic> computedArgument(const KeyPath& path) {
    return fail(fmt::format("'{}' is computed, so it is not overwritten", join(path, ".")),
                "Change it in the editor.");
}

} // namespace

Result<std::string> setConfigArgument(std::string source, const KeyPath& path, const Yaml& value) {
    const ConfigCalls calls(source);
    const auto found = calls.lookUp(path);
    if (!found)
        return fmt::format("{{{{ config({1}) }}}}{0}{0}{2}", lineEnding(source),
                           argumentText(path, 0, value, false), source);
    if (found->computed)
        return computedArgument(path);
    if (const auto& argument = found->argument) {
        const std::size_t begin = calls.begin(argument->value);
        return source.replace(begin, calls.end(argument->last) - begin, jinjaLiteral(value));
    }
    const bool inDict = calls.text(found->holder.open) == "{";
    addArgument(source, calls, found->holder, argumentText(path, found->depth, value, inDict));
    return source;
}

Result<std::string> removeConfigArgument(std::string source, KeyPath path) {
    const ConfigCalls calls(source);
    const auto found = calls.lookUp(path);
    if (!found || !found->argument)
        return source;
    if (found->computed)
        return computedArgument(path);
    const auto& all = found->holder.arguments;
    if (all.size() == 1 && path.size() > 1) {
        path.pop_back();
        return removeConfigArgument(std::move(source), std::move(path));
    }
    const ConfigCalls::Argument& argument = *found->argument;
    std::size_t begin = calls.end(found->holder.open);
    std::size_t end = calls.begin(found->holder.close);
    if (argument.first != all.front().first) {
        begin = calls.begin(argument.first - 1);
        end = calls.end(argument.last);
    } else if (all.size() > 1) {
        begin = calls.begin(argument.first);
        end = calls.begin(all[1].first);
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
