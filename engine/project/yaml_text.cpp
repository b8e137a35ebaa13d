#include "project/yaml_text.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>

namespace daybook {
namespace {

void emitYamlText(YAML::Emitter& out, const std::string& text) {
    if (text.empty() || plainScalarKind(text) != YamlKind::Text)
        out << YAML::SingleQuoted;
    out << text;
}

void emitYaml(YAML::Emitter& out, const Yaml& value, bool sortKeys) {
    if (value.isList()) {
        out << (value.items().empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
        for (const Yaml& item : value.items())
            emitYaml(out, item, sortKeys);
        out << YAML::EndSeq;
    } else if (value.isMap()) {
        std::vector<YamlEntry> entries(value.entries().begin(), value.entries().end());
        if (sortKeys)
            std::ranges::sort(entries, {}, &YamlEntry::key);
        out << (entries.empty() ? YAML::Flow : YAML::Block) << YAML::BeginMap;
        for (const YamlEntry& entry : entries) {
            emitYamlText(out, entry.key);
            emitYaml(out, entry.value, sortKeys);
        }
        out << YAML::EndMap;
    } else if (value.isNull()) {
        out << YAML::LowerNull << YAML::Null;
    } else if (value.kind == YamlKind::Text) {
        emitYamlText(out, value.text);
    } else {
        out << toText(value);
    }
}

} // namespace

std::string yamlText(const Yaml& value, bool sortKeys) {
    YAML::Emitter out;
    emitYaml(out, value, sortKeys);
    return std::string(out.c_str()) + "\n";
}

} // namespace daybook
