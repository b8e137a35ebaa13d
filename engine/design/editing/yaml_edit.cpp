#include "design/editing/yaml_edit.h"

#include "base/containers.h"
#include "base/lines.h"
#include "base/text.h"
#include "design/editing/text_change.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook::design {
namespace {

using Steps = std::span<const YamlStep>;

std::string scalarLiteral(std::string_view text) {
    const auto harmless = [](unsigned char c) {
        return std::isalnum(c) != 0 || c >= 0x80 || c == '_' || c == '-' || c == '.' || c == '/' || c == '+';
    };
    if (!text.empty() && text.front() != '-' && !equalsIgnoringCase(text, "null") &&
        std::ranges::all_of(text, harmless) && plainScalarKind(text) == YamlKind::Text)
        return std::string(text);
    return '"' + replaceAll(replaceAll(replaceAll(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") + '"';
}

const Yaml* childOf(const Yaml& parent, const YamlStep& step) {
    if (!step.item) {
        const YamlEntry* entry = parent.find(step.name);
        return entry ? &entry->value : nullptr;
    }
    const auto items = parent.items();
    const auto found =
        std::ranges::find(items, step.name, [](const Yaml& item) { return item["name"].text; });
    return found == items.end() ? nullptr : &*found;
}

bool isMerged(const Yaml& parent, const YamlStep& step) {
    const YamlEntry* entry = step.item ? nullptr : parent.find(step.name);
    return entry && entry->merged;
}

std::size_t contentEnd(std::string_view text, const Yaml& value) {
    return text.substr(0, value.place.end).find_last_not_of(" \t\r\n") + 1;
}

std::size_t columnOf(std::string_view text, std::size_t offset) {
    return offset - lineStart(text, offset);
}

/// The steps as the inside of a flow collection.
std::string flowOf(Steps steps, const std::string& literal) {
    const std::string name = scalarLiteral(steps[0].name);
    if (steps[0].item)
        return fmt::format("{{name: {}, {}}}", name, flowOf(steps.subspan(1), literal));
    if (steps.size() == 1)
        return name + ": " + literal;
    const std::string inside = flowOf(steps.subspan(1), literal);
    return name + (steps[1].item ? ": [" + inside + "]" : ": {" + inside + "}");
}

/// The steps as indented lines, each after a line ending.
std::string blockOf(Steps steps, const std::string& literal, std::size_t indent, std::string_view ending) {
    std::string lines;
    for (const YamlStep& step : steps) {
        lines.append(ending).append(indent, ' ');
        lines += step.item ? "- name: " + scalarLiteral(step.name) : scalarLiteral(step.name) + ":";
        indent += 2;
    }
    return lines + " " + literal;
}

/// Where a walk down a path stopped.
struct Reached {
    const Yaml* value = nullptr;
    const Yaml* parent = nullptr;
    std::size_t depth = 0;
};

Result<Reached> walkYaml(const Yaml& root, const std::string& file, const YamlPath& path) {
    Reached at{&root};
    for (; at.depth < path.size(); ++at.depth) {
        const YamlStep& step = path[at.depth];
        const bool merged = isMerged(*at.value, step);
        if (at.value->style == YamlStyle::Alias || (merged && at.depth + 1 < path.size()))
            return fail(
                {.message = fmt::format("'{}' is in a part that is shared through an anchor", step.name),
                 .file = file,
                 .span = at.value->place.span(),
                 .hint = "Change it in the file."});
        const Yaml* next = merged ? nullptr : childOf(*at.value, step);
        if (!next)
            break;
        at.parent = std::exchange(at.value, next);
    }
    return at;
}

void replaceValue(std::string& text, const Yaml& old, const std::string& literal) {
    const std::size_t end = contentEnd(text, old);
    if (old.place.begin == old.place.end) {
        text.insert(old.place.begin, " " + literal);
    } else if (old.style == YamlStyle::Block && !old.isScalar()) {
        // A list may stand in its key's own column, where a value on one line may not.
        text.replace(old.place.begin, end - old.place.begin, (old.isList() ? "  " : "") + literal);
    } else {
        text.replace(old.place.begin, end - old.place.begin, literal);
    }
}

void addUnder(std::string& text, const Reached& at, const YamlPath& path, const std::string& literal) {
    const Steps rest = Steps(path).subspan(at.depth);
    const std::string_view ending = lineEnding(text);
    const Yaml& holder = *at.value;
    if (holder.isNull() && !at.parent) {
        const bool open = !text.empty() && !text.ends_with('\n');
        text.append(blockOf(rest, literal, 0, ending).substr(open ? 0 : ending.size())).append(ending);
    } else if (holder.isNull()) {
        const std::size_t indent = columnOf(text, at.parent->place.begin) + 2;
        text.insert(lineEnd(text, holder.place.end), blockOf(rest, literal, indent, ending));
        text.erase(holder.place.begin, holder.place.end - holder.place.begin);
    } else if (holder.style == YamlStyle::Flow) {
        const std::size_t after = text.find_last_not_of(" \t\r\n", holder.place.end - 2) + 1;
        const char last = text[after - 1];
        const char* separator = after == holder.place.begin + 1 ? "" : last == ',' ? " " : ", ";
        text.insert(after, separator + flowOf(rest, literal));
    } else {
        text.insert(lineEnd(text, contentEnd(text, holder)),
                    blockOf(rest, literal, columnOf(text, holder.place.begin), ending));
    }
}

void eraseFromFlow(std::string& text, std::size_t begin, std::size_t end) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", end);
    const std::size_t previous = text.find_last_not_of(" \t\r\n", begin - 1);
    if (text[next] == ',')
        end = text.find_first_not_of(" \t\r\n", next + 1);
    else if (text[previous] == ',')
        begin = previous;
    text.erase(begin, end - begin);
}

void eraseFromBlock(std::string& text, std::size_t begin, std::size_t end) {
    const std::size_t first = lineStart(text, begin);
    const std::size_t next = std::min(text.find('\n', end), text.size() - 1) + 1;
    if (trim(std::string_view(text).substr(first, begin - first)).empty())
        text.erase(first, next - first);
    else // The first key of a list's item shares its line with the dash, which stays.
        text.erase(begin, lineEnd(text, end) - begin);
}

tl::unexpected<Diagnostic> unsureEdit(const std::string& file, const YamlPath& path) {
    return fail(
        {.message = fmt::format("'{}' cannot be changed safely as this file lays it out", path.back().name),
         .file = file,
         .hint = "Change it in the file."});
}

} // namespace

YamlPath operator+(YamlPath path, const YamlPath& rest) {
    append(path, rest);
    return path;
}

const Yaml* findYaml(const Yaml& root, const YamlPath& path) {
    const Yaml* value = &root;
    for (const YamlStep& step : path)
        value = value ? childOf(*value, step) : nullptr;
    return value;
}

std::optional<YamlPath> pathOfKey(const Yaml& root, const YamlPlace& key) {
    if (root.style == YamlStyle::Alias)
        return std::nullopt;
    for (const YamlEntry& entry : root.entries()) {
        if (entry.merged)
            continue;
        if (entry.keyPlace.begin == key.begin)
            return YamlPath{{entry.key}};
        if (const auto rest = pathOfKey(entry.value, key))
            return YamlPath{{entry.key}} + *rest;
    }
    for (const Yaml& item : root.items())
        if (const auto rest = item["name"].isScalar() ? pathOfKey(item, key) : std::nullopt)
            return YamlPath{itemNamed(item["name"].text)} + *rest;
    return std::nullopt;
}

std::string yamlLiteral(const Yaml& value) {
    if (value.isList())
        return "[" + joinMapped(value.items(), ", ", yamlLiteral) + "]";
    if (value.isMap()) {
        const auto pair = [](const YamlEntry& e) {
            return scalarLiteral(e.key) + ": " + yamlLiteral(e.value);
        };
        return "{" + joinMapped(value.entries(), ", ", pair) + "}";
    }
    if (value.isNull())
        return "null";
    return value.kind == YamlKind::Text ? scalarLiteral(value.text) : value.text;
}

Result<std::string> setYamlValue(std::string text, const std::string& file, const YamlPath& path,
                                 const Yaml& value) {
    TRY_ASSIGN(const Yaml root, parseYaml(text, file));
    TRY_ASSIGN(const Reached at, walkYaml(root, file, path));
    const std::string literal = yamlLiteral(value);
    if (at.depth == path.size())
        replaceValue(text, *at.value, literal);
    else if (at.value->isScalar())
        return unsureEdit(file, path);
    else
        addUnder(text, at, path, literal);
    const auto edited = parseYaml(text, file);
    const Yaml* written = edited ? findYaml(*edited, path) : nullptr;
    if (!written || yamlLiteral(*written) != literal)
        return unsureEdit(file, path);
    return text;
}

Result<std::string> removeYamlValue(std::string text, const std::string& file, YamlPath path) {
    TRY_ASSIGN(const Yaml root, parseYaml(text, file));
    if (!findYaml(root, path))
        return text;
    TRY_ASSIGN(const Reached at, walkYaml(root, file, path));
    if (at.depth < path.size())
        return unsureEdit(file, path);
    if (path.size() > 1 && at.parent->items().size() + at.parent->entries().size() == 1) {
        path.pop_back();
        return removeYamlValue(std::move(text), file, std::move(path));
    }
    const bool item = path.back().item;
    const std::size_t begin =
        item ? at.value->place.begin : at.parent->find(path.back().name)->keyPlace.begin;
    if (at.parent->style == YamlStyle::Flow)
        eraseFromFlow(text, begin, contentEnd(text, *at.value));
    else
        eraseFromBlock(text, item ? text.rfind('-', begin - 1) : begin, contentEnd(text, *at.value));
    const auto edited = parseYaml(text, file);
    if (!edited || findYaml(*edited, path))
        return unsureEdit(file, path);
    return text;
}

} // namespace daybook::design
