#include "project/yaml.h"

#include "base/clock.h"
#include "base/text.h"

#include <QByteArray>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

namespace daybook {
namespace {

std::optional<bool> yamlBoolean(std::string_view text) {
    static constexpr std::array truths = {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"};
    static constexpr std::array lies = {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"};
    if (std::ranges::find(truths, text) != truths.end())
        return true;
    if (std::ranges::find(lies, text) != lies.end())
        return false;
    return std::nullopt;
}

std::string_view withoutSign(std::string_view text) {
    return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

std::optional<std::int64_t> yamlInteger(std::string_view text) {
    const std::string digits = replaceAll(withoutSign(text), "_", "");
    if (digits.empty() || digits[0] < '0' || digits[0] > '9' || withoutSign(text).starts_with('_'))
        return std::nullopt;
    const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : digits[0] == '0' ? 8 : 10;
    const char* const end = digits.data() + digits.size();
    std::int64_t value = 0;
    const auto read = std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base);
    if (read.ec != std::errc() || read.ptr != end || value < 0)
        return std::nullopt;
    return text.starts_with('-') ? -value : value;
}

std::optional<double> yamlFloat(std::string_view text) {
    const std::string plain = replaceAll(text, "_", "");
    if (equalsIgnoringCase(withoutSign(plain), ".inf"))
        return text.starts_with('-') ? -HUGE_VAL : HUGE_VAL;
    if (equalsIgnoringCase(plain, ".nan"))
        return std::nan("");
    bool ok = false;
    const double value = QByteArray::fromStdString(plain).toDouble(&ok);
    return ok ? std::optional(value) : std::nullopt;
}

/// YAML 1.1 wants a point, and a sign in any exponent.
bool isWrittenAsFloat(std::string_view text) {
    const auto exponent = text.find_first_of("eE");
    return text.find('.') != std::string_view::npos &&
           (exponent == std::string_view::npos || text.find_first_of("+-", exponent) == exponent + 1);
}

} // namespace

struct YamlMap {
    std::vector<YamlEntry> entries;
    /// Empty while a scan is faster.
    std::unordered_map<std::string_view, const YamlEntry*> byKey;
};

YamlKind plainScalarKind(std::string_view text) {
    if (text.find_first_of("+-.0123456789") != 0)
        return text.size() <= 5 && yamlBoolean(text) ? YamlKind::Bool : YamlKind::Text;
    if (yamlInteger(text))
        return YamlKind::Integer;
    if (isWrittenAsFloat(text) && yamlFloat(text))
        return YamlKind::Float;
    return (text.size() == 10 || text.size() >= 19) && parseTime(text) ? YamlKind::Date : YamlKind::Text;
}

Yaml Yaml::ofList(std::vector<Yaml> items) {
    return {.kind = YamlKind::List, .list = std::make_shared<const std::vector<Yaml>>(std::move(items))};
}

Yaml Yaml::ofMap(std::vector<YamlEntry> entries) {
    constexpr std::size_t maxScannedEntries = 32;
    auto map = std::make_shared<YamlMap>(YamlMap{std::move(entries)});
    if (map->entries.size() > maxScannedEntries) {
        for (const YamlEntry& entry : map->entries)
            map->byKey.emplace(entry.key, &entry);
    }
    return {.kind = YamlKind::Map, .map = std::move(map)};
}

std::span<const Yaml> Yaml::items() const {
    return list ? std::span(*list) : std::span<const Yaml>();
}

std::span<const YamlEntry> Yaml::entries() const {
    return map ? std::span(map->entries) : std::span<const YamlEntry>();
}

const YamlEntry* Yaml::find(std::string_view key) const {
    if (map && !map->byKey.empty()) {
        const auto found = map->byKey.find(key);
        return found == map->byKey.end() ? nullptr : found->second;
    }
    for (const YamlEntry& entry : entries()) {
        if (entry.key == key)
            return &entry;
    }
    return nullptr;
}

const Yaml& Yaml::operator[](std::string_view key) const {
    static const Yaml absent;
    const YamlEntry* entry = find(key);
    return entry ? entry->value : absent;
}

std::optional<bool> Yaml::boolean() const {
    return kind == YamlKind::Bool ? yamlBoolean(text) : std::nullopt;
}

std::optional<std::int64_t> Yaml::integer() const {
    return kind == YamlKind::Integer ? yamlInteger(text) : std::nullopt;
}

std::optional<double> Yaml::number() const {
    if (const auto whole = integer())
        return static_cast<double>(*whole);
    return kind == YamlKind::Float ? yamlFloat(text) : std::nullopt;
}

std::string toText(const Yaml& value) {
    const auto showItem = [](const Yaml& item) { return toText(item); };
    const auto showEntry = [](const YamlEntry& entry) { return entry.key + ": " + toText(entry.value); };
    switch (value.kind) {
    case YamlKind::Null: return "null";
    case YamlKind::Bool: return *value.boolean() ? "true" : "false";
    case YamlKind::List: return "[" + joinMapped(value.items(), ", ", showItem) + "]";
    case YamlKind::Map: return "{" + joinMapped(value.entries(), ", ", showEntry) + "}";
    default: return value.text;
    }
}

} // namespace daybook
