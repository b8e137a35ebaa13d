#pragma once

#include "base/result.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace daybook {

inline constexpr int maxYamlDepth = 100;
/// Counted after aliases are expanded. A long text counts once for each 32 bytes.
inline constexpr std::size_t maxYamlValues = 1'000'000;

/// Where a key or a value is written: bytes of the parsed text, from `begin` to before `end`, with any quotes
/// and brackets but without an anchor or a tag. An omitted value is the empty range after its colon.
struct YamlPlace {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    int line = 0; ///< From 1; 0 for a value that was not read from text.
    int column = 0;

    Span span() const { return {line, column, static_cast<int>(end - begin)}; }
};

enum class YamlKind : std::uint8_t { Null, Bool, Integer, Float, Date, Text, List, Map };

enum class YamlStyle : std::uint8_t {
    Plain,
    Quoted,
    Block,    ///< A `|` or `>` text, or an indented list or map.
    Flow,     ///< In brackets or braces.
    Alias,    ///< `*name`. Its place is the alias's, and its children's are where the anchor has them.
    Computed, ///< The result of a template, whose place it has.
};

struct YamlEntry;
struct YamlMap;

/// A YAML 1.1 value, typed as dbt's reader types it, with merge keys applied. Copies share their children,
/// which never change, so it also carries configs and vars between threads.
struct Yaml {
    YamlKind kind = YamlKind::Null;
    YamlStyle style = YamlStyle::Plain;
    YamlPlace place;
    std::string text; ///< A scalar's, less quotes and escapes. Empty for null.
    std::shared_ptr<const std::vector<Yaml>> list;
    std::shared_ptr<const YamlMap> map;

    static Yaml ofText(std::string text) { return {.kind = YamlKind::Text, .text = std::move(text)}; }
    static Yaml ofBool(bool value) { return {.kind = YamlKind::Bool, .text = value ? "true" : "false"}; }
    static Yaml ofList(std::vector<Yaml> items);
    static Yaml ofMap(std::vector<YamlEntry> entries);

    bool isNull() const { return kind == YamlKind::Null; }
    bool isList() const { return kind == YamlKind::List; }
    bool isMap() const { return kind == YamlKind::Map; }
    bool isScalar() const { return !isNull() && !isList() && !isMap(); }

    /// Empty unless it is a list.
    std::span<const Yaml> items() const;
    /// Empty unless it is a map.
    std::span<const YamlEntry> entries() const;
    /// The first that has the key.
    const YamlEntry* find(std::string_view key) const;
    /// Null where there is no such key.
    const Yaml& operator[](std::string_view key) const;

    std::optional<bool> boolean() const;
    std::optional<std::int64_t> integer() const;
    std::optional<double> number() const;
};

struct YamlEntry {
    std::string key;
    Yaml value;
    YamlPlace keyPlace;
    bool merged = false; ///< It came by `<<`, and is written in another map.
};

/// What a plain scalar is: `yes` is a Bool, `0x1F` an Integer, `2024-10-06` a Date.
YamlKind plainScalarKind(std::string_view text);

/// Reads the text's one document. Of duplicate keys the last wins, with a warning.
Result<Yaml> parseYaml(std::string_view text, const std::string& file,
                       std::vector<Diagnostic>* warnings = nullptr);

/// On one line, for showing: a scalar's text, `[a, b]` or `{a: b}`.
std::string toText(const Yaml& value);

} // namespace daybook
