#include "compile/parse/generic_tests.h"

#include "base/containers.h"
#include "base/text.h"
#include "compile/node_names.h"
#include "compile/parse/node_parser.h"
#include "compile/parse/properties_context.h"
#include "compile/parse/setting_reader.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

using Entries = std::vector<YamlEntry>;

/// A test as it is written, in any of dbt's forms, taken apart.
struct WrittenTest {
    std::string macro;
    YamlPlace place;
    std::string name;
    Entries arguments;
    Entries config;
    Yaml description;
};

void putEntry(Entries& entries, YamlEntry entry) {
    std::erase_if(entries, [&](const YamlEntry& other) { return other.key == entry.key; });
    entries.push_back(std::move(entry));
}

void sortTestKey(const YamlEntry& entry, WrittenTest& test) {
    static constexpr std::array configKeys = {
        "severity",  "tags",           "enabled",           "where", "limit",    "warn_if", "error_if",
        "fail_calc", "store_failures", "store_failures_as", "meta",  "database", "schema",  "alias"};
    if (entry.key == "arguments" && (entry.value.isMap() || entry.value.isNull())) {
        for (const YamlEntry& inner : entry.value.entries())
            sortTestKey(inner, test);
    } else if (entry.key == "config") {
        append(test.config, entry.value.entries());
    } else if (std::ranges::find(configKeys, entry.key) != configKeys.end()) {
        test.config.push_back(entry);
    } else if (entry.key == "name") {
        test.name = entry.value.text;
    } else if (entry.key == "description") {
        test.description = entry.value;
    } else if (entry.key != "test_name") {
        putEntry(test.arguments, entry);
    }
}

std::optional<WrittenTest> takeTestApart(const Yaml& written) {
    if (written.isScalar())
        return WrittenTest{written.text, written.place};
    const Yaml& named = written["test_name"];
    if (!named.isScalar() && (written.entries().size() != 1 || written.entries()[0].value.isScalar() ||
                              written.entries()[0].value.isList()))
        return std::nullopt;
    const YamlEntry& first = written.entries()[0];
    WrittenTest test =
        named.isScalar() ? WrittenTest{named.text, named.place} : WrittenTest{first.key, first.keyPlace};
    for (const YamlEntry& entry : (named.isScalar() ? written : first.value).entries())
        sortTestKey(entry, test);
    return test;
}

std::string pythonText(const Yaml& value) {
    return value.kind == YamlKind::Text ? value.text : toValue(value, Dates::AsDates).str();
}

/// Each run of other characters than ASCII letters, digits and `_` becomes one `_`.
std::string identifierPart(const Yaml& value) {
    std::string part;
    bool inRun = false;
    for (const unsigned char c : pythonText(value)) {
        const bool keeps = c == '_' || (c < 0x80 && std::isalnum(c));
        if (keeps || !inRun)
            part += keeps ? static_cast<char>(c) : '_';
        inRun = !keeps;
    }
    return part;
}

Entries sortedByKey(std::span<const YamlEntry> given) {
    Entries entries(given.begin(), given.end());
    std::ranges::sort(entries, {}, &YamlEntry::key);
    return entries;
}

std::string argumentsPart(const Entries& arguments) {
    std::vector<std::string> parts;
    for (const YamlEntry& argument : sortedByKey(arguments)) {
        const Yaml& value = argument.value;
        for (const Yaml& item : value.isList() || value.isMap() ? value.items() : std::span(&value, 1))
            parts.push_back(identifierPart(item));
        for (const YamlEntry& entry : value.entries())
            parts.push_back(identifierPart(entry.value));
    }
    return join(parts, "__");
}

/// Python's repr of the value with its keys sorted and its scalars as text, which dbt hashes into a test's
/// id.
std::string hashedForm(const Yaml& value) {
    if (value.isList())
        return "[" + joinMapped(value.items(), ", ", hashedForm) + "]";
    if (!value.isMap())
        return jinja::Value(pythonText(value)).repr();
    const auto show = [](const YamlEntry& entry) {
        return jinja::Value(entry.key).repr() + ": " + hashedForm(entry.value);
    };
    return "{" + joinMapped(sortedByKey(value.entries()), ", ", show) + "}";
}

std::string idSuffix(const std::string& name, const GenericTest& test) {
    const std::string metadata =
        fmt::format("{}{{'kwargs': {}, 'name': '{}', 'namespace': '{}'}}", name, hashedForm(test.arguments),
                    test.name, test.package.empty() ? "None" : test.package);
    return md5Hex(metadata).substr(22);
}

/// Gives the full name. One too long for a warehouse gets a short form as its alias.
std::string nameTest(WrittenTest& written, const Reference& subject) {
    if (!written.name.empty())
        return written.name;
    const std::size_t nameStart = written.macro.find('.') + 1;
    const std::string head =
        fmt::format("{}{}{}_{}{}", replaceAll(written.macro.substr(0, nameStart), ".", "_"),
                    subject.isSource ? "source_" : "", written.macro.substr(nameStart),
                    subject.isSource ? replaceAll(subject.name, ".", "_") : subject.name,
                    subject.version.empty() ? "" : "_v" + subject.version);
    std::string name = head + "_" + argumentsPart(written.arguments);
    if (name.size() >= 64 && QString::fromStdString(name).size() >= 64)
        written.config.insert(written.config.begin(),
                              {"alias", Yaml::ofText(QString::fromStdString(head).left(30).toStdString() +
                                                     "_" + md5Hex(name))});
    return name;
}

void addGenericTest(Scope scope, const TestSubject& subject, const Yaml& column, WrittenTest written,
                    FileNodes& into) {
    if (const Yaml& name = column["name"];
        name.isScalar() &&
        std::ranges::find(written.arguments, "column_name", &YamlEntry::key) == written.arguments.end()) {
        const bool quotes = booleanIn(column["quote"]).value_or(subject.quotesColumns);
        written.arguments.push_back(
            {"column_name", Yaml::ofText(quotes ? scope.setup.dialect->quote(name.text) : name.text)});
    }
    Node node = draftNode(scope, into.file, NodeKind::Test, nameTest(written, subject.reference));
    node.span = written.place.span();
    node.yamlFile = node.file;
    node.references = {subject.reference};
    node.references[0].span = node.span;

    Yaml model = Yaml::ofText(fmt::format("{{{{ get_where_subquery({}) }}}}", callText(subject.reference)));
    model.place = written.place;
    putEntry(written.arguments, {"model", std::move(model)});
    const std::size_t dot = written.macro.find('.');
    node.genericTest = {dot == std::string::npos ? "" : written.macro.substr(0, dot),
                        written.macro.substr(dot + 1), Yaml::ofMap(std::move(written.arguments))};
    node.id += "." + idSuffix(node.name, *node.genericTest);

    std::erase_if(written.config, [](const YamlEntry& entry) { return entry.value.isNull(); });
    if (!written.config.empty() || !written.description.isNull()) {
        PropertiesContext context(scope, scope.setup.packages[into.file->package], into.macroFiles);
        auto config = renderYaml(Yaml::ofMap(std::move(written.config)), node.file, context);
        if (!config)
            noteError(node, config.error());
        node.properties =
            Yaml::ofMap({{"config", config.value_or(Yaml())}, {"description", written.description}});
        describeNode(scope, node, into);
    }
    applyWrittenSettings(scope, node);
    evaluateNode(scope, node, into);
    for (const auto& tags : {subject.tags, textsOf(column["tags"]), textsOf(column["config"]["tags"])})
        append(node.config.tags, tags);
    into.nodes.push_back(std::make_shared<const Node>(std::move(node)));
}

void addTestsOf(Scope scope, const TestSubject& subject, const Yaml& holder, const Yaml& column,
                FileNodes& into) {
    const auto complain = [&](const Yaml& where) {
        into.problems.push_back(
            {"tests must be a list, each a test's name or a map from one name to its arguments",
             into.file->path, where.place.span(),
             "Write `- unique`, or `- accepted_values:` with its arguments indented below."});
    };
    for (const char* key : {"data_tests", "tests"}) {
        if (!holder[key].isList() && !holder[key].isNull())
            complain(holder[key]);
        for (const Yaml& written : holder[key].items()) {
            if (into.isOverfull())
                return;
            if (auto test = takeTestApart(written))
                addGenericTest(scope, subject, column, std::move(*test), into);
            else
                complain(written);
        }
    }
}

} // namespace

void addGenericTests(Scope scope, const TestSubject& subject, FileNodes& into) {
    for (const Yaml& column : subject.entry["columns"].items())
        addTestsOf(scope, subject, column, column, into);
    addTestsOf(scope, subject, subject.entry, {}, into);
}

} // namespace daybook
