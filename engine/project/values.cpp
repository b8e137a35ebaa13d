#include "project/values.h"

#include "jinja/modules.h"
#include "jinja/operations.h"

#include <algorithm>

namespace daybook {
namespace {

class YamlConverter {
public:
    Result<Yaml> convert(const jinja::Value& value, int depth) {
        m_weight += 1 + (value.isString() ? value.asString().size() / 32 : 0);
        if (depth > maxYamlDepth || m_weight > maxYamlValues)
            return fail("this value is too large or too deeply nested to be a setting");
        if (value.isNull())
            return Yaml();
        if (value.isBool())
            return Yaml::ofBool(value.truthy());
        if (value.isNumber())
            return Yaml{.kind = value.isInt() ? YamlKind::Integer : YamlKind::Float, .text = value.str()};
        if (value.isSequence() || value.isSet())
            return convertItems(value, depth + 1);
        const jinja::Object* object = value.as();
        if (value.isDict() || (object && object->isMapping() && !object->isTracked()))
            return convertEntries(value, depth + 1);
        return Yaml::ofText(value.str());
    }

private:
    Result<Yaml> convertItems(const jinja::Value& value, int depth) {
        TRY_ASSIGN(const jinja::List given, jinja::itemsOf(value));
        std::vector<Yaml> items(given.size());
        for (std::size_t i = 0; i < given.size(); ++i) {
            TRY_ASSIGN(items[i], convert(given[i], depth));
        }
        return Yaml::ofList(std::move(items));
    }

    Result<Yaml> convertEntries(const jinja::Value& value, int depth) {
        TRY_ASSIGN(const jinja::Dict given, jinja::dictOf(value));
        std::vector<YamlEntry> entries;
        for (const auto& [key, item] : given) {
            TRY_ASSIGN(Yaml converted, convert(item, depth));
            entries.push_back({key.str(), std::move(converted)});
        }
        return Yaml::ofMap(std::move(entries));
    }

    std::size_t m_weight = 0;
};

bool holdsTemplate(const Yaml& value, bool (*waits)(std::string_view)) {
    return jinja::hasJinja(value.text) ||
           std::ranges::any_of(value.items(), [&](const Yaml& item) { return holdsTemplate(item, waits); }) ||
           std::ranges::any_of(value.entries(), [&](const YamlEntry& entry) {
               return !(waits && waits(entry.key)) && holdsTemplate(entry.value, waits);
           });
}

Result<Yaml> renderYamlScalar(const Yaml& scalar, const std::string& file, jinja::Context& context) {
    TRY_ASSIGN(const jinja::Template source, templateOf(scalar, file));
    TRY_ASSIGN(const jinja::Value value, jinja::renderNative(source, context));
    auto rendered = value.isUndefined() ? Yaml::ofText("") : toYaml(value);
    if (!rendered)
        return fail({rendered.error().message, file, scalar.place.span()});
    rendered->style = YamlStyle::Computed;
    rendered->place = scalar.place;
    return rendered;
}

} // namespace

jinja::Value toValue(const Yaml& value, Dates dates) {
    switch (value.kind) {
    case YamlKind::Null: return nullptr;
    case YamlKind::Bool: return *value.boolean();
    case YamlKind::Integer: return value.integer().value_or(0);
    case YamlKind::Float: return value.number().value_or(0);
    case YamlKind::Text: return value.text;
    case YamlKind::Date:
        if (const auto time = parseTime(value.text); time && dates == Dates::AsDates)
            return value.text.size() == 10 ? jinja::dateValue(time->wall) : jinja::datetimeValue(*time);
        return value.text;
    case YamlKind::List: {
        jinja::List items;
        for (const Yaml& item : value.items())
            items.push_back(toValue(item, dates));
        return items;
    }
    case YamlKind::Map: break;
    }
    jinja::Dict entries;
    for (const YamlEntry& entry : value.entries()) {
        const bool isBare = entry.keyPlace.end - entry.keyPlace.begin == entry.key.size();
        const Yaml key{.kind = isBare ? plainScalarKind(entry.key) : YamlKind::Text, .text = entry.key};
        entries.set(toValue(key), toValue(entry.value, dates));
    }
    return entries;
}

Result<Yaml> toYaml(const jinja::Value& value) {
    return YamlConverter().convert(value, 0);
}

Result<jinja::Template> templateOf(const Yaml& scalar, const std::string& file) {
    const YamlPlace& place = scalar.place;
    if (scalar.style == YamlStyle::Block)
        return jinja::Template::parse(scalar.text, {file, place.line + 1});
    const int quote = scalar.style == YamlStyle::Quoted ? 1 : 0;
    return jinja::Template::parse(scalar.text,
                                  {file, std::max(place.line, 1), std::max(place.column + quote, 1)});
}

Result<Yaml> renderYaml(const Yaml& value, const std::string& file, jinja::Context& context,
                        bool (*waits)(std::string_view key)) {
    if (!holdsTemplate(value, waits))
        return value;
    if (value.isScalar())
        return renderYamlScalar(value, file, context);
    Yaml rendered = value;
    if (value.isList()) {
        std::vector<Yaml> items = *value.list;
        for (Yaml& item : items) {
            TRY_ASSIGN(item, renderYaml(item, file, context, waits));
        }
        rendered.list = Yaml::ofList(std::move(items)).list;
        return rendered;
    }
    std::vector<YamlEntry> entries(value.entries().begin(), value.entries().end());
    for (YamlEntry& entry : entries) {
        if (waits && waits(entry.key))
            continue;
        TRY_ASSIGN(entry.value, renderYaml(entry.value, file, context, waits));
    }
    rendered.map = Yaml::ofMap(std::move(entries)).map;
    return rendered;
}

jinja::Value noneIfEmpty(const std::string& text) {
    return text.empty() ? jinja::Value::none() : jinja::Value(text);
}

std::vector<std::string> textsOf(const Yaml& value) {
    if (value.isScalar())
        return {value.text};
    std::vector<std::string> texts;
    for (const Yaml& item : value.items()) {
        if (item.isScalar())
            texts.push_back(item.text);
    }
    return texts;
}

bool isHookKey(std::string_view key) {
    key.remove_prefix(std::min(key.find_first_not_of("+ "), key.size()));
    return key == "pre-hook" || key == "post-hook" || key == "pre_hook" || key == "post_hook";
}

} // namespace daybook
