#include "compile/parse/node_parser.h"

#include "base/containers.h"
#include "base/text.h"
#include "compile/parse/config_reader.h"
#include "compile/parse/properties_context.h"
#include "compile/parse/relation_names.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

/// The node's part of a package's dbt_project.yml.
const ConfigLevel& projectSection(const Setup& setup, const Package& package, NodeKind kind) {
    const ConfigLevel& file = setup.configs[package.name];
    if (kind == NodeKind::Test)
        return file[file.folders.contains("data_tests") ? "data_tests" : "tests"];
    return file[kind == NodeKind::Analysis ? "analyses" : std::string(resourceTypeName(kind)) + "s"];
}

void applyRootSettings(Scope scope, Node& node) {
    const Package& root = scope.setup.root();
    if (node.package != root.name)
        node.settings.applyPath(projectSection(scope.setup, root, node.kind), node.fqn, root.file);
}

/// dbt's own `unique` and `not_null` call for nothing but their model, which is known without rendering.
bool needsRendering(NodeContext& context) {
    const auto& test = context.node.genericTest;
    if (!test)
        return context.node.code.program() != nullptr;
    const std::string macro = "test_" + test->name;
    const bool isPlain = test->package.empty() && (test->name == "unique" || test->name == "not_null");
    return !isPlain || !context.lookup(macro).isSameAs(context.macro(builtInPackage, macro));
}

void noteReferences(Node& node, RenderFindings& found) {
    if (found.calls.empty())
        return;
    std::map<std::tuple<bool, std::string, std::string, std::string>, std::size_t> places;
    const auto placeOf = [&](const Reference& reference) {
        return places
            .try_emplace({reference.isSource, reference.package, reference.name, reference.version},
                         places.size())
            .first->second;
    };
    std::ranges::for_each(node.references, placeOf);
    for (RenderFindings::Call& call : std::exchange(found.calls, {})) {
        const std::size_t place = placeOf(call.reference);
        Reference& same = place < node.references.size()
                              ? node.references[place]
                              : node.references.emplace_back(std::move(call.reference));
        same.rendered = same.rendered || call.use->rendered;
        same.printed = same.printed || call.use->printed || !call.use->rendered;
    }
}

/// What hooks read is an input too, and is never filtered.
void noteHookReferences(Node& node, NodeContext& context) {
    for (const auto& [key, hooks] :
         {std::pair("pre_hook", &node.config.preHooks), {"post_hook", &node.config.postHooks}}) {
        for (const Hook& hook : *hooks) {
            if (!jinja::hasJinja(hook.sql))
                continue;
            const Setting& setting = *node.settings.find(key);
            const YamlPlace& place = setting.value.place;
            const auto rendered = jinja::Template::parse(hook.sql, {setting.file, place.line, place.column})
                                      .and_then([&](const jinja::Template& code) {
                                          return jinja::render(code, context, context.options());
                                      });
            if (!rendered)
                noteError(node, rendered.error());
        }
    }
    for (RenderFindings::Call& call : context.found.calls) {
        call.reference.span = {};
        *call.use = {.rendered = true};
    }
    noteReferences(node, context.found);
}

Result<jinja::Value> testArgument(const Yaml& written, NodeContext& context) {
    if (written.isList()) {
        jinja::List items;
        for (const Yaml& item : written.items()) {
            TRY_ASSIGN(items.emplace_back(), testArgument(item, context));
        }
        return items;
    }
    if (written.isMap()) {
        jinja::Dict entries;
        for (const YamlEntry& entry : written.entries()) {
            TRY_ASSIGN(jinja::Value value, testArgument(entry.value, context));
            entries.set(entry.key, std::move(value));
        }
        return entries;
    }
    Yaml scalar = written;
    static constexpr std::array bareCalls = {"ref", "source", "var", "env_var", "doc"};
    const std::string_view text = trim(written.text);
    if (text.ends_with(')') &&
        std::ranges::find(bareCalls, trim(text.substr(0, text.find('(')))) != bareCalls.end())
        scalar.text = fmt::format("{{{{ {} }}}}", text);
    if (!jinja::hasJinja(scalar.text))
        return toValue(scalar, Dates::AsDates);
    TRY_ASSIGN(const jinja::Template code, templateOf(scalar, context.node.file));
    return jinja::renderNative(code, context, context.options());
}

} // namespace

Node draftNode(Scope scope, const std::shared_ptr<const SourceFile>& file, NodeKind kind, std::string name,
               std::initializer_list<std::string_view> tail) {
    Node node{.kind = kind,
              .name = std::move(name),
              .package = scope.setup.packages[file->package].name,
              .file = file->path};
    node.source = file;
    node.id = fmt::format("{}.{}.{}", resourceTypeName(kind), node.package, node.name);
    node.fqn = {node.package};
    if (kind == NodeKind::Analysis)
        node.fqn.emplace_back("analysis");
    const std::vector<std::string_view> steps = split(file->innerPath(), "/");
    node.fqn.insert(node.fqn.end(), steps.begin(), steps.end() - 1);
    append(node.fqn, tail);
    if (tail.size() == 0)
        node.fqn.push_back(node.name);
    return node;
}

void applyWrittenSettings(Scope scope, Node& node) {
    const Package& package = *scope.setup.package(node.package);
    if (node.kind == NodeKind::Test)
        node.settings.apply({"schema", Yaml::ofText("dbt_test__audit")});
    node.settings.applyPath(projectSection(scope.setup, package, node.kind), node.fqn, package.file);
    for (const char* key : {"meta", "tags", "docs", "access", "group", "loaded_at_field"}) {
        if (const YamlEntry* entry = node.properties.find(key))
            node.settings.apply({key, entry->value, ConfigLayer::Properties, node.yamlFile, entry->keyPlace});
    }
    node.settings.applyAll(node.properties["config"], ConfigLayer::Properties, node.yamlFile);
}

void evaluateNode(Scope scope, Node& node, FileNodes& into, const CompileRequest* request) {
    node.relation = scope.setup.home;
    node.relation.identifier = node.name;
    NodeContext context(scope, node, request);
    if (needsRendering(context)) {
        const auto rendered = node.genericTest ? renderGenericTest(context)
                                               : jinja::render(node.code, context, context.options());
        if (!rendered) {
            if (scope.runaways)
                scope.runaways->note(rendered.error());
            noteError(node, rendered.error());
            node.configKnown = false;
        }
    }
    noteReferences(node, context.found);
    for (Setting& setting : std::exchange(context.found.configs, {}))
        node.settings.apply(std::move(setting));
    // A generic test's own config beats its macro's.
    if (node.genericTest)
        node.settings.applyAll(node.properties["config"], ConfigLayer::Properties, node.yamlFile);

    settleConfig(scope, node);
    if (auto named = nameRelation(node, context); !named)
        noteError(node, std::move(named.error()));
    if (const std::string& name = context.found.missingVar; node.error && !name.empty())
        node.error->hint = fmt::format("The var '{}' is not set. {}", name, unsetVarHint(name));
    noteHookReferences(node, context);
    into.macroFiles.merge(context.found.macroFiles);
}

void settleConfig(Scope scope, Node& node) {
    applyRootSettings(scope, node);
    SettingReader reader(node);
    node.config = readConfig(reader);
    node.enabled = reader.boolean("enabled").value_or(true);
    node.unsupported = unsupportedPart(reader, node.config, scope);
    if (reader.error)
        noteError(node, std::move(*reader.error));
}

void describeNode(Scope scope, Node& node, FileNodes& into) {
    const auto described = [&](const Yaml& written) {
        if (!jinja::hasJinja(written.text))
            return written.text;
        PropertiesContext context(scope, *scope.setup.package(node.package), into.macroFiles);
        auto rendered = renderYaml(written, node.yamlFile, context);
        if (rendered)
            return rendered->text;
        rendered.error().severity = Severity::Warning;
        into.problems.push_back(std::move(rendered.error()));
        return written.text;
    };
    for (const char* key : {"event_time", "materialized"}) {
        if (const YamlEntry* misplaced = node.properties.find(key))
            into.problems.push_back({fmt::format("{} has no effect here", key),
                                     node.yamlFile,
                                     misplaced->keyPlace.span(),
                                     "Put it under `config:`.",
                                     {},
                                     Severity::Warning});
    }
    node.description = described(node.properties["description"]);
    for (const Yaml& column : node.properties["columns"].items()) {
        if (const Yaml& name = column["name"]; name.isScalar())
            node.columns.push_back(
                {name.text, described(column["description"]), column["data_type"].text, name.place.span()});
    }
}

Diagnostic placedError(const Node& node, Diagnostic error) {
    static const QRegularExpression call("called at (.*):(\\d+):(\\d+)$");
    while (error.file.starts_with(builtInFolder) && !error.trace.empty()) {
        if (const auto match = call.match(QString::fromStdString(error.trace.front())); match.hasMatch()) {
            error.file = match.captured(1).toStdString();
            error.span = {match.captured(2).toInt(), match.captured(3).toInt()};
        }
        error.trace.erase(error.trace.begin());
    }
    if (error.file.empty() || error.file.starts_with(builtInFolder)) {
        error.file = node.file;
        error.span = node.span;
    }
    return error;
}

void noteError(Node& node, Diagnostic error) {
    if (!node.error)
        node.error = placedError(node, std::move(error));
}

Result<jinja::Rendered> renderGenericTest(NodeContext& context) {
    const GenericTest& test = *context.node.genericTest;
    const std::string name = "test_" + test.name;
    const jinja::Value macro =
        test.package.empty() ? context.lookup(name) : context.macro(test.package, name);
    if (macro.isMissing())
        return fail(fmt::format("there is no generic test named '{}{}{}'", test.package,
                                test.package.empty() ? "" : ".", test.name),
                    "Check its spelling, and put its package's name in front if it comes from one.");
    jinja::Arguments arguments;
    for (const YamlEntry& entry : test.arguments.entries()) {
        TRY_ASSIGN(jinja::Value value,
                   entry.key == "column_name" ? toValue(entry.value) : testArgument(entry.value, context));
        arguments.keywords.emplace_back(entry.key, std::move(value));
    }
    TRY_ASSIGN(const jinja::Value sql, jinja::call(macro, arguments, context, context.options()));
    return jinja::Rendered{sql.str(), sql.isString() ? sql.marks() : std::vector<jinja::Mark>()};
}

} // namespace daybook
