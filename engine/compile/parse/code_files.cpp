#include "compile/parse/node_parser.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

NodeKind kindOfFile(FileRole role) {
    switch (role) {
    case FileRole::Seed: return NodeKind::Seed;
    case FileRole::Test: return NodeKind::Test;
    case FileRole::Analysis: return NodeKind::Analysis;
    default: return NodeKind::Model;
    }
}

/// A Python model's calls of `dbt.ref`, `dbt.source` and `dbt.config`, whose arguments dbt requires to be
/// literals, and which therefore read as Jinja.
jinja::Template pythonCalls(const SourceFile& file) {
    static const QRegularExpression callOrComment(
        R"(#.*|\bdbt\.((?:ref|source|config)(\((?:[^()]++|(?2))*+\))))");
    std::string calls;
    for (const QRegularExpressionMatch& match :
         callOrComment.globalMatch(QString::fromStdString(file.text))) {
        if (const std::string one = "{{ " + match.captured(1).toStdString() + " }}";
            jinja::Template::parse(one))
            calls += one;
    }
    return jinja::Template::parse(calls, {file.path}).value_or(jinja::Template());
}

void applyPatch(Node& node, const Patch& patch) {
    node.yamlFile = patch.file->path;
    node.properties = patch.entry;
    if (patch.error) {
        noteError(node, *patch.error);
        node.configKnown = false;
    }
    if (patch.version.empty())
        return;
    node.name = node.fqn.back() = patch.name;
    node.version = patch.version;
    node.latestVersion = patch.latestVersion;
    node.fqn.push_back("v" + patch.version);
    node.id = fmt::format("model.{}.{}.v{}", node.package, node.name, node.version);
}

void addCodeNode(Scope scope, Node node, const PatchFinder& findPatches, FileNodes& into) {
    const auto patches = findPatches(node.kind, node.name, node.source->package);
    into.patchLookups.push_back({node.kind, node.name, patches});
    if (patches.size() > 1)
        noteError(node,
                  {fmt::format("'{}' is also described in {}", node.name, patches[0]->file->path),
                   patches[1]->file->path, patches[1]->entry["name"].place.span(), "Keep one entry for it."});
    if (!patches.empty())
        applyPatch(node, *patches.front());
    if (node.source->error) {
        noteError(node, *node.source->error);
        node.configKnown = false;
    }
    describeNode(scope, node, into);
    applyWrittenSettings(scope, node);
    evaluateNode(scope, node, into);
    into.nodes.push_back(std::make_shared<const Node>(std::move(node)));
}

void addOperations(Scope scope, const Package& package, std::string_view key, FileNodes& into) {
    const Yaml& written = package.settings[key];
    int count = 0;
    for (const Yaml& hook : written.isList() || written.isNull() ? written.items() : std::span(&written, 1)) {
        Node node{.kind = NodeKind::Operation,
                  .name = fmt::format("{}-{}-{}", package.name, key, count++),
                  .package = package.name,
                  .file = package.file};
        node.id = fmt::format("operation.{}.{}", package.name, node.name);
        node.fqn = {package.name, "hooks", node.name};
        node.span = hook.place.span();
        node.settings.apply({"tags", Yaml::ofText(std::string(key))});
        auto code = templateOf(hook.isMap() ? hook["sql"] : hook, package.file);
        if (code)
            node.code = std::move(*code);
        else
            noteError(node, std::move(code.error()));
        evaluateNode(scope, node, into);
        into.nodes.push_back(std::make_shared<const Node>(std::move(node)));
    }
}

} // namespace

FileNodes parseCodeFile(Scope scope, const std::shared_ptr<const SourceFile>& file,
                        const PatchFinder& findPatches) {
    FileNodes parsed{file};
    if (file->role != FileRole::Snapshot) {
        Node node = draftNode(scope, file, kindOfFile(file->role), std::string(file->stem()));
        node.code = file->role == FileRole::PythonModel ? pythonCalls(*file) : file->code;
        addCodeNode(scope, std::move(node), findPatches, parsed);
    }
    for (const jinja::Definition& block : file->blocks) {
        if (block.kind != jinja::Definition::Kind::Snapshot)
            continue;
        Node node = draftNode(scope, file, NodeKind::Snapshot, block.name, {file->stem(), block.name});
        node.span = block.span;
        node.code = block.body;
        node.error = block.error;
        addCodeNode(scope, std::move(node), findPatches, parsed);
    }
    return parsed;
}

bool isDisabledByProject(Scope scope, const std::shared_ptr<const SourceFile>& file) {
    Node node = draftNode(scope, file, kindOfFile(file->role), std::string(file->stem()));
    settleConfig(scope, node);
    return !node.enabled;
}

FileNodes parseOperations(Scope scope) {
    std::vector<const Package*> packages;
    packages.reserve(scope.setup.packages.size());
    for (const Package& package : scope.setup.packages)
        packages.push_back(&package);
    std::ranges::sort(packages, {}, [&](const Package* package) {
        return std::pair(package == &scope.setup.root(), package->name);
    });
    FileNodes parsed;
    for (const Package* package : packages) {
        addOperations(scope, *package, "on-run-start", parsed);
        addOperations(scope, *package, "on-run-end", parsed);
    }
    return parsed;
}

} // namespace daybook
