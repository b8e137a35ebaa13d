#pragma once

#include "jinja/render.h"
#include "project/yaml.h"

namespace daybook {

/// dbt hands templates a var's unquoted date as a date, and any other as text.
enum class Dates { AsText, AsDates };

/// A copy that a template may change.
jinja::Value toValue(const Yaml& value, Dates dates = Dates::AsText);

/// An object that is not a mapping becomes its text. Fails past YAML's limits, as for a list inside itself.
Result<Yaml> toYaml(const jinja::Value& value);

/// A scalar of `file` as a template, whose errors point into that file.
Result<jinja::Template> templateOf(const Yaml& scalar, const std::string& file);

/// The tree with each template replaced by its value, except under the keys that `waits` names.
Result<Yaml> renderYaml(const Yaml& value, const std::string& file, jinja::Context& context,
                        bool (*waits)(std::string_view key) = nullptr);

jinja::Value noneIfEmpty(const std::string& text);

/// The texts of a list, or a lone scalar as a list of one.
std::vector<std::string> textsOf(const Yaml& value);

/// Whether the key is one of the four spellings of a pre- or post-hook, with or without `+`.
bool isHookKey(std::string_view key);

} // namespace daybook
