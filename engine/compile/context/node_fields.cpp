#include "compile/context/node_fields.h"

#include "base/text.h"
#include "compile/macro_table.h"
#include "compile/outline.h"
#include "jinja/modules.h"
#include "project/values.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

using jinja::Dict;
using jinja::List;
using jinja::Value;

Value hooksValue(const std::vector<Hook>& hooks) {
    List items;
    for (const Hook& hook : hooks)
        items.emplace_back(Dict{{"sql", hook.sql}, {"transaction", hook.transaction}});
    return items;
}

/// The id of a generic test's macro, by which packages tell what kind of test it is.
List testMacroIds(const Node& node, const Manifest& manifest) {
    if (!node.genericTest)
        return {};
    const std::string name = "test_" + node.genericTest->name;
    for (const std::string& package :
         {node.genericTest->package, node.package, manifest.projectName, std::string(builtInPackage)}) {
        if (manifest.macros->find(package, name))
            return {fmt::format("macro.{}.{}", package, name)};
    }
    return {};
}

} // namespace

Value dictOrEmpty(const Yaml& map) {
    return map.isMap() ? toValue(map) : Dict();
}

Dict configDict(const Node& node) {
    Dict config{{"enabled", true}, {"on_schema_change", "ignore"}, {"lookback", 1}, {"severity", "ERROR"}};
    for (const char* key :
         {"alias", "schema", "database", "group", "unique_key", "incremental_strategy", "full_refresh",
          "event_time", "begin", "batch_size", "freshness", "loaded_at_field"})
        config.set(key, nullptr);
    for (const char* key : {"meta", "quoting", "column_types", "persist_docs", "grants"})
        config.set(key, Dict());
    config.set("contract", Dict{{"enforced", false}});
    config.set("docs", Dict{{"show", true}});
    config.set("tags", List());
    config.set("materialized", node.config.materialized);
    for (const Setting& setting : node.settings.all()) {
        if (!setting.key.starts_with("meta."))
            config.set(setting.key, toValue(setting.value));
    }
    for (const auto& [key, hooks] :
         {std::pair("pre", &node.config.preHooks), {"post", &node.config.postHooks}}) {
        config.set(key + std::string("-hook"), hooksValue(*hooks));
        config.set(key + std::string("_hook"), hooksValue(*hooks));
    }
    // dbt reads `begin` into a datetime.
    if (const auto begin = parseTime(node.settings["begin"].text))
        config.set("begin", jinja::datetimeValue(*begin));
    return config;
}

Value columnsValue(const Node& node) {
    Dict columns;
    std::size_t next = 0;
    for (const Yaml& written : node.properties["columns"].items()) {
        if (next == node.columns.size() || written["name"].text != node.columns[next].name)
            continue;
        const DocumentedColumn& column = node.columns[next++];
        const auto either = [&](std::string_view key) {
            return written["config"].find(key) ? written["config"][key] : written[key];
        };
        const Value entry = toValue(written);
        entry.asDict().update(
            {{"description", column.description},
             {"data_type", noneIfEmpty(column.dataType)},
             {"meta", dictOrEmpty(either("meta"))},
             {"tags", Value::listOf(textsOf(either("tags")))},
             {"constraints", written["constraints"].isList() ? toValue(written["constraints"]) : List()},
             {"quote", toValue(written["quote"])}});
        columns.set(column.name, entry);
    }
    return columns;
}

Value referencesValue(const Node& node, bool sources) {
    List items;
    for (const Reference& reference : node.references) {
        if (reference.isSource && sources)
            items.push_back(Value::listOf(split(reference.name, ".")));
        else if (!reference.isSource && !sources)
            items.emplace_back(Dict{{"name", reference.name},
                                    {"package", noneIfEmpty(reference.package)},
                                    {"version", noneIfEmpty(reference.version)}});
    }
    return items;
}

Value dependsOnValue(const Node& node, const Manifest* manifest) {
    List ids;
    if (const auto index = manifest ? manifest->find(node.id) : std::nullopt) {
        for (const NodeIndex parent : manifest->parents[*index])
            ids.emplace_back(manifest->node(parent).id);
    }
    return Dict{{"macros", manifest ? testMacroIds(node, *manifest) : List()}, {"nodes", std::move(ids)}};
}

Value versionValue(const std::string& version) {
    const auto number = parseInteger(version);
    return number ? Value(*number) : noneIfEmpty(version);
}

Value testMetadata(const Node& node) {
    if (!node.genericTest)
        return {};
    const GenericTest& test = *node.genericTest;
    return Dict{
        {"name", test.name}, {"kwargs", toValue(test.arguments)}, {"namespace", noneIfEmpty(test.package)}};
}

Value absentProperty(const Node& node, std::string_view name) {
    static constexpr std::array lists = {"constraints", "metrics", "primary_key"};
    static constexpr std::array nones = {"time_spine", "deprecation_date", "freshness", "external",
                                         "url",        "maturity",         "label"};
    if (name == "contract" || name == "docs")
        return configDict(node).get(name);
    if (name == "loaded_at_field")
        return noneIfEmpty(node.config.loadedAtField);
    if (std::ranges::find(lists, name) != lists.end())
        return List();
    return std::ranges::find(nones, name) != nones.end() ? Value::none() : Value();
}

Value attachedNode(const Node& node, const Manifest* manifest) {
    if (!node.genericTest)
        return {};
    const Reference& subject = node.references.front();
    const auto index =
        manifest && !subject.isSource ? resolve(*manifest, subject, node.package) : std::nullopt;
    return index ? manifest->node(*index).id : Value::none();
}

} // namespace daybook
