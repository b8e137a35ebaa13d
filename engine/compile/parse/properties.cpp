#include "base/containers.h"
#include "base/text.h"
#include "compile/parse/generic_tests.h"
#include "compile/parse/node_parser.h"
#include "compile/parse/properties_context.h"
#include "compile/parse/setting_reader.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

bool waitsInProperties(std::string_view key) {
    return key == "tests" || key == "data_tests" || key == "description" || key == "loaded_at_query" ||
           isHookKey(key);
}

/// Both maps' entries in a row, so that settings read from it are laid one over the other.
Yaml layered(const Yaml& under, const Yaml& over) {
    std::vector<YamlEntry> entries(under.entries().begin(), under.entries().end());
    append(entries, over.entries());
    return Yaml::ofMap(std::move(entries));
}

/// The configs of a source or of one of its tables, wherever they are written.
Yaml sourceConfigs(const Yaml& entry) {
    std::vector<YamlEntry> entries;
    for (const char* key : {"meta", "tags", "loaded_at_field"}) {
        if (const YamlEntry* written = entry.find(key))
            entries.push_back(*written);
    }
    return layered(Yaml::ofMap(std::move(entries)), entry["config"]);
}

Yaml versionColumns(const Yaml& shared, const Yaml& own) {
    const auto rule = std::ranges::find_if(
        own.items(), [](const Yaml& column) { return column.find("include") || column.find("exclude"); });
    const Yaml choice = rule == own.items().end() ? Yaml() : *rule;
    const auto lists = [&](const char* key, const std::string& name) {
        return std::ranges::count(textsOf(choice[key]), name) > 0;
    };
    std::vector<Yaml> columns;
    for (const Yaml& column : shared.items()) {
        const std::string& name = column["name"].text;
        const bool isReplaced =
            std::ranges::any_of(own.items(), [&](const Yaml& other) { return other["name"].text == name; });
        if ((!choice["include"].isList() || lists("include", name)) && !lists("exclude", name) && !isReplaced)
            columns.push_back(column);
    }
    std::ranges::copy_if(own.items(), std::back_inserter(columns),
                         [](const Yaml& column) { return column.find("name") != nullptr; });
    return Yaml::ofList(std::move(columns));
}

/// One version's entry. Lookups find the first of a key, so the version's own come before the model's.
Yaml versionEntry(const Yaml& model, const Yaml& version) {
    const Yaml merged = Yaml::ofMap({{"config", layered(model["config"], version["config"])},
                                     {"columns", versionColumns(model["columns"], version["columns"])}});
    return layered(merged, layered(version, model));
}

std::string latestVersionOf(const Yaml& model) {
    if (model["latest_version"].isScalar())
        return model["latest_version"].text;
    const auto rank = [](const Yaml& version) {
        return std::pair(version["v"].number().value_or(0), version["v"].text);
    };
    return (*std::ranges::max_element(model["versions"].items(), {}, rank))["v"].text;
}

class PropertiesParser {
public:
    PropertiesParser(Scope scope, const std::shared_ptr<const SourceFile>& file)
        : m_scope(scope), m_file(file), m_parsed{file},
          m_context(scope, scope.setup.packages[file->package], m_parsed.macroFiles) {}

    FileNodes parse() {
        const Yaml& root = m_file->yaml;
        if (!root.isMap() && !root.isNull())
            misshapen(root, "the file must hold keys such as `models:` or `sources:`");
        for (const YamlEntry& section : root.entries())
            readSection(section);
        if (m_parsed.isOverfull()) {
            m_parsed.nodes.clear();
            m_parsed.problems.push_back(
                {.message = "the file declares more than the limit of " +
                            counted(maxNodesInFile, "source and test", "sources and tests"),
                 .file = m_file->path,
                 .hint = "Split it."});
        }
        if (const auto& error = m_file->error ? m_file->error : m_shapeError)
            guessPatches(*error);
        return std::move(m_parsed);
    }

private:
    void misshapen(const Yaml& where, std::string message) {
        m_shapeError = {std::move(message), m_file->path, where.place.span(),
                        "Start each entry with `- name:`."};
        m_parsed.problems.push_back(*m_shapeError);
    }

    /// The entries of a list that have names. Anything else is an error.
    std::vector<const Yaml*> namedEntries(const Yaml& list, std::string_view key) {
        if (!list.isList() && !list.isNull())
            misshapen(list, fmt::format("`{}` must be a list", key));
        std::vector<const Yaml*> entries;
        for (const Yaml& entry : list.items()) {
            if (entry["name"].isScalar())
                entries.push_back(&entry);
            else
                misshapen(entry, fmt::format("an entry of `{}` has no name", key));
        }
        return entries;
    }

    /// A model whose configs may be in a broken file must not be built without them: as a view, say, in place
    /// of its incremental table.
    void guessPatches(const Diagnostic& error) {
        static const QRegularExpression named(R"(\bname["']?\s*:?\s*["']?([^"'\r\n,{}#]+))");
        QSet<QString> names;
        for (const QRegularExpressionMatch& match : named.globalMatch(QString::fromStdString(m_file->text)))
            names.insert(match.captured(1).trimmed());
        names.insert(QString::fromStdString(std::string(m_file->stem())));
        for (const QString& name : names) {
            for (const NodeKind kind : {NodeKind::Model, NodeKind::Seed})
                add({.kind = kind,
                     .stem = name.toStdString(),
                     .file = m_file,
                     .error = error,
                     .guessed = true});
        }
    }

    void readSection(const YamlEntry& section) {
        static const std::map<std::string_view, NodeKind> kinds = {
            {"models", NodeKind::Model},       {"seeds", NodeKind::Seed},
            {"snapshots", NodeKind::Snapshot}, {"analyses", NodeKind::Analysis},
            {"data_tests", NodeKind::Test},    {"sources", NodeKind::Source},
            {"exposures", NodeKind::Exposure}, {"unit_tests", NodeKind::UnitTest}};
        const auto found = kinds.find(section.key);
        if (found == kinds.end())
            return;
        const NodeKind kind = found->second;
        for (const Yaml* written : namedEntries(section.value, section.key)) {
            auto rendered = renderYaml(*written, m_file->path, m_context, waitsInProperties);
            Patch patch{.kind = kind, .entry = rendered.value_or(*written), .file = m_file};
            patch.stem = patch.name = patch.entry["name"].text;
            if (!rendered && kind != NodeKind::UnitTest)
                patch.error = std::move(rendered.error());
            readEntry(patch);
        }
    }

    void readEntry(const Patch& patch) {
        const Yaml& entry = patch.entry;
        if (patch.kind == NodeKind::Source && entry["overrides"].isScalar()) {
            m_parsed.overrides.push_back(
                {entry["overrides"].text + "." + patch.name,
                 {"Daybook does not support a source's `overrides`", m_file->path,
                  entry["overrides"].place.span(),
                  "Disable the package's source in dbt_project.yml, and declare your own in its place."}});
        } else if (patch.kind == NodeKind::Source) {
            for (const Yaml* table : namedEntries(entry["tables"], "tables"))
                addSource(patch, *table);
        } else if (patch.kind == NodeKind::Exposure) {
            addDeclared(patch, textsOf(entry["depends_on"]));
        } else if (patch.kind == NodeKind::UnitTest) {
            addUnitTest(patch);
        } else if (patch.kind == NodeKind::Snapshot && entry["relation"].isScalar()) {
            addDeclared(patch, {entry["relation"].text});
            addTests(patch);
        } else if (!entry["versions"].items().empty()) {
            addVersions(patch);
        } else {
            add(patch);
            addTests(patch);
        }
    }

    void add(Patch patch) { m_parsed.patches.push_back(std::make_shared<const Patch>(std::move(patch))); }
    void add(Node node) {
        if (!m_parsed.isOverfull())
            m_parsed.nodes.push_back(std::make_shared<const Node>(std::move(node)));
    }

    void addTests(const Patch& patch) {
        if (patch.kind != NodeKind::Test && patch.kind != NodeKind::Analysis)
            addGenericTests(m_scope,
                            {{.name = patch.name, .version = patch.version},
                             patch.entry,
                             {},
                             booleanIn(patch.entry["quote_columns"]).value_or(false)},
                            m_parsed);
    }

    void addVersions(Patch patch) {
        const Yaml model = patch.entry;
        patch.latestVersion = latestVersionOf(model);
        for (const Yaml& version : model["versions"].items()) {
            patch.version = version["v"].text;
            patch.entry = versionEntry(model, version);
            const bool isPlaced = version["defined_in"].isScalar();
            patch.stem = isPlaced ? version["defined_in"].text : patch.name + "_v" + patch.version;
            add(patch);
            addTests(patch);
            // The latest version's file may have the model's bare name.
            if (!isPlaced && patch.version == patch.latestVersion) {
                patch.stem = patch.name;
                add(patch);
            }
        }
    }

    Node declaredNode(const Patch& patch, const Yaml& entry, std::string name,
                      std::initializer_list<std::string_view> tail = {}) {
        Node node = draftNode(m_scope, m_file, patch.kind, std::move(name), tail);
        node.span = entry["name"].place.span();
        node.yamlFile = node.file;
        node.properties = entry;
        node.error = patch.error;
        node.configKnown = !patch.error;
        describeNode(m_scope, node, m_parsed);
        return node;
    }

    /// A node that has no file, and whose inputs are calls such as `ref('orders')`.
    void addDeclared(const Patch& patch, const std::vector<std::string>& calls) {
        Node node = declaredNode(patch, patch.entry, patch.name);
        Yaml text = Yaml::ofText(joinMapped(
            calls, "", [](const std::string& call) { return "select * from {{ " + call + " }}"; }));
        text.place = patch.entry["name"].place;
        auto code = templateOf(text, node.file);
        if (code)
            node.code = std::move(*code);
        else
            noteError(node, {"each input must be a call such as ref('orders')"});
        applyWrittenSettings(m_scope, node);
        evaluateNode(m_scope, node, m_parsed);
        for (Reference& reference : node.references)
            reference.span = node.span;
        add(std::move(node));
    }

    void addUnitTest(const Patch& patch) {
        const std::string& model = patch.entry["model"].text;
        Node node = declaredNode(patch, patch.entry, patch.name, {model, patch.name});
        node.id = fmt::format("unit_test.{}.{}.{}", node.package, model, node.name);
        node.references = {{.name = model, .span = node.span}};
        applyWrittenSettings(m_scope, node);
        settleConfig(m_scope, node);
        add(std::move(node));
    }

    void addSource(const Patch& patch, const Yaml& table) {
        const Yaml& source = patch.entry;
        const std::string& tableName = table["name"].text;
        Node node = declaredNode(patch, table, patch.name + "." + tableName, {patch.name, tableName});
        node.properties = Yaml::ofMap({{"config", layered(sourceConfigs(source), sourceConfigs(table))}});
        applyWrittenSettings(m_scope, node);
        settleConfig(m_scope, node);
        node.properties =
            layered(table, Yaml::ofMap({{"loader", Yaml::ofText(source["loader"].text)},
                                        {"source_description", Yaml::ofText(source["description"].text)},
                                        {"source_meta", source["meta"]},
                                        {"freshness", source["freshness"]}}));

        // A project's own quoting is not for sources.
        const Relation home = m_scope.setup.dialect->home();
        const Yaml& database = source.find("project") ? source["project"] : source["database"];
        const Yaml& schema = source.find("dataset") ? source["dataset"] : source["schema"];
        node.relation = {database.text.empty() ? home.database : database.text,
                         schema.text.empty() ? patch.name : schema.text,
                         table["identifier"].text.empty() ? tableName : table["identifier"].text,
                         quotingUnder(table["quoting"], quotingUnder(source["quoting"], home.quoting))};
        const bool quotesColumns = booleanIn(table["quoting"]["column"])
                                       .value_or(booleanIn(source["quoting"]["column"]).value_or(false));
        if (node.enabled)
            addGenericTests(m_scope,
                            {{.isSource = true, .name = node.name}, table, node.config.tags, quotesColumns},
                            m_parsed);
        add(std::move(node));
    }

    Scope m_scope;
    std::shared_ptr<const SourceFile> m_file;
    FileNodes m_parsed;
    PropertiesContext m_context;
    std::optional<Diagnostic> m_shapeError;
};

} // namespace

FileNodes parseProperties(Scope scope, const std::shared_ptr<const SourceFile>& file) {
    return PropertiesParser(scope, file).parse();
}

} // namespace daybook
