#include "compile/parse/setting_reader.h"

#include "base/text.h"
#include "compile/config_calls.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {

std::optional<bool> booleanIn(const Yaml& value) {
    const std::string_view text = trim(value.text);
    if (equalsIgnoringCase(text, "true") || equalsIgnoringCase(text, "false"))
        return equalsIgnoringCase(text, "true");
    return value.boolean();
}

std::string SettingReader::text(std::string_view key) {
    const Yaml& value = (*this)[key];
    if (value.isList() || value.isMap())
        wrong(key, "text");
    return value.text;
}

std::vector<std::string> SettingReader::texts(std::string_view key) {
    const Yaml& value = (*this)[key];
    if (value.isMap() || !std::ranges::all_of(value.items(), &Yaml::isScalar))
        wrong(key, "text or a list of texts");
    std::vector<std::string> all = textsOf(value);
    std::erase(all, "");
    return all;
}

std::optional<bool> SettingReader::boolean(std::string_view key) {
    const Yaml& value = (*this)[key];
    const auto truth = booleanIn(value);
    if (!truth && !value.isNull())
        wrong(key, "true or false");
    return truth;
}

std::optional<int> SettingReader::wholeNumber(std::string_view key, int least) {
    const Yaml& value = (*this)[key];
    const auto number = value.integer() ? value.integer() : parseInteger(trim(value.text));
    if (number && *number >= least && *number <= std::numeric_limits<int>::max())
        return static_cast<int>(*number);
    if (!value.isNull())
        wrong(key, fmt::format("a whole number, {} or more", least));
    return std::nullopt;
}

std::optional<std::size_t> SettingReader::choice(std::string_view key,
                                                 std::initializer_list<std::string_view> choices) {
    const Yaml& value = (*this)[key];
    if (value.isNull())
        return std::nullopt;
    const auto* found = std::ranges::find(choices, toLower(value.text));
    if (found != choices.end())
        return found - choices.begin();
    wrong(key, fmt::format("{} or {}", join(std::span(choices).first(choices.size() - 1), ", "),
                           choices.end()[-1]));
    return std::nullopt;
}

void SettingReader::wrong(std::string_view key, std::string_view expected, std::string hint) {
    const std::string_view name = key.substr(key.starts_with("meta.") ? 5 : 0);
    refuse(key, fmt::format("{} must be {}, not '{}'", name, expected, cutToBytes(toText((*this)[key]), 200)),
           std::move(hint));
}

void SettingReader::refuse(std::string_view key, std::string message, std::string hint) {
    if (error)
        return;
    error = {
        .message = std::move(message), .file = m_node.file, .span = m_node.span, .hint = std::move(hint)};
    if (const Setting* setting = m_node.settings.find(key); setting && !setting->file.empty()) {
        error->file = setting->file;
        const bool isCalled = setting->layer == ConfigLayer::ConfigCall && m_node.source;
        const auto argument =
            isCalled ? findConfigArgument(m_node.source->text, keyPathOf(key)) : std::nullopt;
        error->span = argument ? argument->span : setting->value.place.span();
    }
    if (error->file != m_node.file)
        error->message = m_node.name + ": " + error->message;
}

} // namespace daybook
