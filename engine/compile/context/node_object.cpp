#include "compile/context/node_object.h"

#include "base/text.h"
#include "compile/context/node_fields.h"
#include "jinja/modules.h"

#include <algorithm>

namespace daybook {
namespace {

using jinja::Dict;
using jinja::List;
using jinja::Value;

constexpr std::string_view batchStartKey = "__dbt_internal_microbatch_event_time_start";
constexpr std::string_view batchEndKey = "__dbt_internal_microbatch_event_time_end";

/// Makes each of a node's fields when it is asked for, as a loop over `graph` asks for few.
class NodeObject final : public jinja::Object {
public:
    NodeObject(const Node& node, const Manifest* manifest, NodeContext* context = nullptr)
        : m_node(node), m_manifest(manifest), m_context(context) {}

    std::string_view typeName() const override { return "dict"; }
    bool isMapping() const override { return true; }
    std::string repr() const override { return "<" + m_node.id + ">"; }

    Result<Value> item(const Value& key) override {
        const std::string name = key.str();
        if (name == "batch")
            return batch();
        if (name == "config")
            return config();
        const auto field = fields().find(name);
        if (field != fields().end())
            return field->second(*this);
        const YamlEntry* written = m_node.properties.find(name);
        return written ? toValue(written->value) : absentProperty(m_node, name);
    }

    std::optional<List> iterate() override {
        List keys = {"config"};
        for (const auto& [name, field] : fields()) {
            if (!field(*this).isMissing())
                keys.emplace_back(name);
        }
        return keys;
    }

private:
    using Self = const NodeObject&;
    using Fields = std::map<std::string_view, Value (*)(Self)>;

    bool isSource() const { return m_node.kind == NodeKind::Source; }
    const Window* window() const {
        const bool has =
            m_context && m_context->manifest && m_node.isMicrobatch() && m_context->request->window;
        return has ? &*m_context->request->window : nullptr;
    }

    Value batch() const {
        if (m_context)
            m_context->found.readsBatch = true;
        if (!window() || !m_node.config.batching)
            return Value::none();
        const Timeline& timeline = m_node.config.batching->timeline;
        return Dict{{"id", replaceAll(timeline.id(timeline.batchAt(window()->start)), "-", "")},
                    {"event_time_start", jinja::datetimeValue(window()->start, timeline.zone)},
                    {"event_time_end", jinja::datetimeValue(window()->end, timeline.zone)}};
    }

    Value config() const {
        Dict config = configDict(m_node);
        if (m_context && m_node.source && m_node.isMicrobatch() && mentionsBatchKeys()) {
            const Value current = batch();
            if (current.isDict())
                config.update({{batchStartKey, current.get("event_time_start")},
                               {batchEndKey, current.get("event_time_end")}});
        }
        return config;
    }

    /// Before `model.batch`, dbt gave the window under two keys of `model.config`.
    bool mentionsBatchKeys() const {
        const auto mentions = [](const SourceFile* file) {
            return file->text.find("__dbt_internal_microbatch") != std::string::npos;
        };
        return mentions(m_node.source.get()) || std::ranges::any_of(m_context->found.macroFiles, mentions);
    }

    std::string packagePath() const {
        const bool inPackage = m_manifest && m_node.source;
        return m_node.file.substr(inPackage ? m_manifest->packages[m_node.source->package].folder.size() : 0);
    }

    static const Fields& fields() {
        static const Fields all = {
            {"name", [](Self o) -> Value { return o.isSource() ? o.m_node.fqn.back() : o.m_node.name; }},
            {"unique_id", [](Self o) -> Value { return o.m_node.id; }},
            {"resource_type", [](Self o) -> Value { return resourceTypeName(o.m_node.kind); }},
            {"package_name", [](Self o) -> Value { return o.m_node.package; }},
            {"fqn", [](Self o) { return Value::listOf(o.m_node.fqn); }},
            {"database", [](Self o) { return noneIfEmpty(o.m_node.relation.database); }},
            {"schema", [](Self o) -> Value { return o.m_node.relation.schema; }},
            {"alias", [](Self o) { return o.isSource() ? Value() : o.m_node.relation.identifier; }},
            {"identifier", [](Self o) { return o.isSource() ? o.m_node.relation.identifier : Value(); }},
            {"source_name", [](Self o) { return o.isSource() ? o.m_node.fqn.end()[-2] : Value(); }},
            {"relation_name",
             [](Self o) {
                 return o.m_manifest && !o.m_node.isEphemeral()
                            ? o.m_manifest->dialect->render(o.m_node.relation)
                            : Value::none();
             }},
            {"original_file_path", [](Self o) -> Value { return o.packagePath(); }},
            {"path",
             [](Self o) -> Value {
                 return o.m_node.source && !o.isSource() ? std::string(o.m_node.source->innerPath())
                                                         : o.packagePath();
             }},
            {"patch_path",
             [](Self o) {
                 return o.m_node.yamlFile.empty() ? Value::none()
                                                  : o.m_node.package + "://" + o.m_node.yamlFile;
             }},
            {"description", [](Self o) -> Value { return o.m_node.description; }},
            {"tags", [](Self o) { return Value::listOf(o.m_node.config.tags); }},
            {"meta", [](Self o) { return dictOrEmpty(o.m_node.settings["meta"]); }},
            {"group", [](Self o) { return toValue(o.m_node.settings["group"]); }},
            {"access",
             [](Self o) -> Value {
                 return o.m_node.settings.find("access") ? o.m_node.settings["access"].text : "protected";
             }},
            {"columns", [](Self o) { return columnsValue(o.m_node); }},
            {"refs", [](Self o) { return referencesValue(o.m_node, false); }},
            {"sources", [](Self o) { return referencesValue(o.m_node, true); }},
            {"depends_on", [](Self o) { return dependsOnValue(o.m_node, o.m_manifest); }},
            {"version", [](Self o) { return versionValue(o.m_node.version); }},
            {"latest_version", [](Self o) { return versionValue(o.m_node.latestVersion); }},
            {"language", [](Self o) -> Value { return o.m_node.isPython() ? "python" : "sql"; }},
            {"raw_code",
             [](Self o) -> Value {
                 return o.m_node.source && o.m_node.source->role != FileRole::Properties
                            ? trim(o.m_node.source->text)
                            : "";
             }},
            {"attached_node", [](Self o) { return attachedNode(o.m_node, o.m_manifest); }},
            {"checksum",
             [](Self o) -> Value {
                 return Dict{{"name", "md5"},
                             {"checksum", md5Hex(o.m_node.source ? o.m_node.source->text : "")}};
             }},
            {"test_metadata", [](Self o) { return testMetadata(o.m_node); }},
            {"column_name",
             [](Self o) {
                 return o.m_node.genericTest ? toValue(o.m_node.genericTest->arguments["column_name"])
                                             : Value();
             }},
        };
        return all;
    }

    const Node& m_node;
    const Manifest* m_manifest;
    NodeContext* m_context;
};

/// `graph.nodes`, `graph.sources` or `graph.exposures`.
class NodesById final : public jinja::Object {
public:
    NodesById(const Manifest& manifest, std::vector<NodeKind> kinds)
        : m_manifest(manifest), m_kinds(std::move(kinds)) {}

    std::string_view typeName() const override { return "dict"; }
    bool isMapping() const override { return true; }
    bool truthy() const override {
        return std::ranges::any_of(m_manifest.nodes, [&](const auto& node) { return holds(*node); });
    }

    Result<Value> item(const Value& key) override {
        const auto index = m_manifest.find(key.str());
        return index && holds(m_manifest.node(*index)) ? nodeValue(m_manifest.node(*index), &m_manifest)
                                                       : Value();
    }

    std::optional<List> iterate() override {
        List ids;
        for (const auto& node : m_manifest.nodes) {
            if (holds(*node))
                ids.emplace_back(node->id);
        }
        return ids;
    }

private:
    bool holds(const Node& node) const { return std::ranges::find(m_kinds, node.kind) != m_kinds.end(); }

    const Manifest& m_manifest;
    std::vector<NodeKind> m_kinds;
};

} // namespace

Value nodeValue(const Node& node, const Manifest* manifest) {
    return std::make_shared<NodeObject>(node, manifest);
}

Value modelValue(NodeContext& context) {
    return std::make_shared<NodeObject>(context.node, context.manifest, &context);
}

Value graphValue(const Manifest* manifest) {
    if (!manifest)
        return Dict();
    using enum NodeKind;
    const auto only = [&](std::vector<NodeKind> kinds) {
        return std::make_shared<NodesById>(*manifest, std::move(kinds));
    };
    return Dict{{"nodes", only({Model, Seed, Test, Snapshot, Analysis, Operation})},
                {"sources", only({Source})},
                {"exposures", only({Exposure})},
                {"unit_tests", only({UnitTest})},
                {"metrics", Dict()},
                {"groups", Dict()},
                {"semantic_models", Dict()},
                {"saved_queries", Dict()}};
}

Value configValue(NodeContext& context, std::string_view key) {
    if (key == batchStartKey || key == batchEndKey)
        return modelValue(context).as()->item("config").value_or(Value()).get(key);
    const Setting* setting = context.node.settings.find(key);
    if (setting && key != "begin" && !isHookKey(key))
        return toValue(setting->value);
    return key == "where" ? Value() : configDict(context.node).get(key);
}

} // namespace daybook
