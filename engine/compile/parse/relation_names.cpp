#include "compile/parse/relation_names.h"

#include "base/text.h"
#include "compile/context/node_object.h"

#include <algorithm>

namespace daybook {
namespace {

Result<std::string> generatedName(NamePart part, const std::string& key, const Node& node,
                                  NodeContext& context) {
    const Yaml& written = node.settings[key];
    const auto custom = written.isNull() ? std::nullopt : std::optional(written.text);
    if (!context.scope.macros.customisesNames())
        return defaultName(part, custom, node.name, node.version, context.scope.setup.home);
    const jinja::Arguments arguments{{custom ? jinja::Value(*custom) : nullptr, nodeValue(node, nullptr)}};
    TRY_ASSIGN(const jinja::Value name,
               jinja::call(context.lookup("generate_" + key + "_name"), arguments, context));
    return name.isNull() ? std::string() : std::string(trim(name.str()));
}

} // namespace

std::string defaultName(NamePart part, const std::optional<std::string>& custom, const std::string& name,
                        const std::string& version, const Relation& home) {
    std::string given(custom ? trim(*custom) : "");
    if (part == NamePart::Database)
        return custom ? given : home.database;
    if (part == NamePart::Schema)
        return custom ? home.schema + "_" + given : home.schema;
    if (!given.empty())
        return given;
    return version.empty() ? name : name + "_v" + replaceAll(version, ".", "_");
}

Result<> nameRelation(Node& node, NodeContext& context) {
    Relation& relation = node.relation;
    TRY_ASSIGN(relation.database, generatedName(NamePart::Database, "database", node, context));
    TRY_ASSIGN(relation.schema, generatedName(NamePart::Schema, "schema", node, context));
    TRY_ASSIGN(relation.identifier, generatedName(NamePart::Alias, "alias", node, context));
    if (node.kind == NodeKind::Snapshot) {
        for (const auto& [key, part] :
             {std::pair("target_database", &relation.database), {"target_schema", &relation.schema}})
            *part = node.settings[key].text.empty() ? *part : node.settings[key].text;
    }
    relation.quoting = quotingUnder(node.settings["quoting"], relation.quoting);
    if (relation.identifier.empty())
        return fail("generate_alias_name gave this node no name");
    return {};
}

Relation cteRelation(const Node& node) {
    const auto isBare = [](unsigned char c) { return c == '_' || c >= 0x80 || std::isalnum(c); };
    const std::string& name = node.relation.identifier;
    return {.identifier = "__dbt__cte__" + name,
            .quoting = {.identifier = !std::ranges::all_of(name, isBare)}};
}

} // namespace daybook
