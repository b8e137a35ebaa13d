#include "design/editing/rename.h"

#include "base/text.h"
#include "design/aids/references.h"
#include "design/editing/node_settings.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <ranges>

namespace daybook::design {
namespace {

Result<> checkOwnFile(const Manifest& manifest, const Node& node) {
    if (node.package != manifest.projectName || (node.kind != NodeKind::Model && node.kind != NodeKind::Seed))
        return fail(node.name + " is not one of this project's own models or seeds");
    if (!node.version.empty())
        return fail(node.name + " has versions", "Change its files by hand.");
    return {};
}

void overwrite(std::string& text, const YamlPlace& place, const std::string& name) {
    text.replace(place.begin, place.end - place.begin, yamlLiteral(Yaml::ofText(name)));
}

Result<> renameInYaml(std::string& text, const std::string& file, const Node& node, const std::string& name) {
    TRY_ASSIGN(const Yaml root, parseYaml(text, file));
    if (file == node.yamlFile) {
        if (const Yaml* entry = findYaml(root, propertiesPath(node)))
            overwrite(text, (*entry)["name"].place, name);
        return {};
    }
    YamlPath folder{propertiesPath(node).front()};
    for (const std::string& part : std::span(node.fqn).first(node.fqn.size() - 1))
        folder.push_back({part});
    if (const Yaml* configs = findYaml(root, folder); configs && configs->find(node.name))
        overwrite(text, configs->find(node.name)->keyPlace, name);
    return {};
}

} // namespace

Result<> checkModelName(const Manifest& manifest, const std::string& name) {
    static const QRegularExpression word("\\A(?!\\d)\\w+\\z", QRegularExpression::UseUnicodePropertiesOption);
    if (!QString::fromStdString(name).contains(word))
        return fail("a name takes letters, digits and underscores, and starts with no digit");
    if (name.size() > manifest.dialect->maxIdentifierBytes())
        return fail(fmt::format("a name on this warehouse has at most {} bytes",
                                manifest.dialect->maxIdentifierBytes()));
    for (const auto& node : manifest.nodes)
        if (node->kind != NodeKind::Test && equalsIgnoringCase(node->name, name))
            return fail(fmt::format("the name {} is taken by {}", name, node->file));
    return {};
}

Result<std::vector<FileChange>> renameNode(const Manifest& manifest, NodeIndex index,
                                           const std::string& name) {
    const Node& node = manifest.node(index);
    TRY(checkOwnFile(manifest, node));
    TRY(checkModelName(manifest, name));
    for (const auto& other : manifest.nodes)
        if (other.get() != &node && equalsIgnoringCase(other->relation.schema, node.relation.schema) &&
            equalsIgnoringCase(other->relation.identifier, name))
            return fail(fmt::format("under that name it would be built in the place of {}", other->name));
    std::filesystem::path moved(node.file);
    moved.replace_filename(name + moved.extension().string());
    TRY_ASSIGN(const std::string own, currentText(manifest.options, node.file));
    std::vector<FileChange> changes{{moved.generic_string(), {}, own}, {node.file, own, std::nullopt}};

    const std::string& projectFile = manifest.packages.front().file;
    std::map<std::string, std::string> texts;
    TRY_ASSIGN(texts[projectFile], currentText(manifest.options, projectFile));
    for (const auto& file : manifest.files)
        if (file->package == 0 && file->path != node.file && file->text.find(node.name) != std::string::npos)
            texts[file->path] = file->text;
    for (const auto& [file, before] : texts) {
        std::string after = before;
        const auto calls = findReferencesTo(manifest, index, before);
        for (const WrittenReference& call : std::views::reverse(calls))
            after.replace(call.nameBegin, node.name.size(), name);
        if (file == node.yamlFile || file == projectFile)
            TRY(renameInYaml(after, file, node, name));
        if (after != before)
            changes.push_back({file, before, std::move(after)});
    }
    return changes;
}

Result<std::vector<FileChange>> deleteNode(const Manifest& manifest, NodeIndex index) {
    const Node& node = manifest.node(index);
    TRY(checkOwnFile(manifest, node));
    TRY_ASSIGN(std::string own, currentText(manifest.options, node.file));
    std::vector<FileChange> changes{{node.file, std::move(own), std::nullopt}};
    if (node.yamlFile.empty())
        return changes;
    TRY_ASSIGN(FileChange properties, changeFile(manifest.options, node.yamlFile, [&](std::string text) {
                   return removeYamlValue(std::move(text), node.yamlFile, propertiesPath(node));
               }));
    if (trim(*properties.after).empty() || trim(*properties.after) == trim(propertiesHeader))
        properties.after.reset();
    changes.push_back(std::move(properties));
    return changes;
}

} // namespace daybook::design
