#include "compile/selector_methods.h"

#include "base/text.h"
#include "compile/parse/setting_reader.h"
#include "project/wildcard.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

/// dbt's selection by name: a node's own, or a leading part of its fqn, with or without the package.
NodeTest fqnTest(const std::string& value) {
    return [value, wild = Wildcard::isIn(value), pattern = Wildcard(value)](const Node& node) {
        if (node.kind == NodeKind::Source)
            return false;
        if (node.name == value || (!node.version.empty() && (value == node.name + "_v" + node.version ||
                                                             value == node.name + ".v" + node.version)))
            return true;
        if (!wild && !value.starts_with(node.fqn[0]) && !value.starts_with(node.fqn[1]) &&
            !node.fqn[1].starts_with(value))
            return false;
        const std::string whole = join(node.fqn, ".");
        for (const std::string_view name :
             {std::string_view(whole), std::string_view(whole).substr(node.package.size() + 1)}) {
            const bool leads =
                name.starts_with(value) && (name.size() == value.size() || name[value.size()] == '.');
            if (leads || (wild && pattern.matches(replaceAll(name, "/", "_"))))
                return true;
        }
        return false;
    };
}

NodeTest pathTest(const Manifest& manifest, const std::string& value) {
    std::string path = ProjectFolder{manifest.options.projectDir, manifest.options.buffers}.nameOf(value);
    if (path.ends_with('/'))
        path.pop_back();
    return [path, pattern = Wildcard(path), &manifest](const Node& node) {
        const auto folder = std::ranges::find(manifest.packages, node.package, &Package::name)->folder.size();
        for (std::string_view file = std::string_view(node.file).substr(folder); !file.empty();
             file = file.substr(0, file.rfind('/') == std::string_view::npos ? 0 : file.rfind('/'))) {
            if (pattern.matches(file))
                return true;
        }
        return path == "." || node.file == path || node.file.starts_with(path + "/") ||
               (!node.yamlFile.empty() && pattern.matches(node.yamlFile));
    };
}

NodeTest fileTest(const std::string& value) {
    return [pattern = Wildcard(value)](const Node& node) {
        const std::string_view name = std::string_view(node.file).substr(node.file.rfind('/') + 1);
        return pattern.matches(name) || pattern.matches(name.substr(0, name.rfind('.')));
    };
}

Result<NodeTest> sourceTest(const std::string& value) {
    std::vector<std::string_view> parts = split(value, ".");
    if (parts.size() > 3)
        return fail(fmt::format("'source:{}' has too many parts", value),
                    "Write source:NAME, source:NAME.TABLE or source:PACKAGE.NAME.TABLE.");
    if (parts.size() == 1)
        parts.emplace_back("*");
    if (parts.size() == 2)
        parts.insert(parts.begin(), "*");
    return [package = Wildcard(parts[0]), source = Wildcard(parts[1]),
            table = Wildcard(parts[2])](const Node& node) {
        return node.kind == NodeKind::Source && package.matches(node.package) &&
               source.matches(node.fqn.end()[-2]) && table.matches(node.fqn.back());
    };
}

NodeTest configTest(std::string_view path, const std::string& value) {
    const std::vector<std::string_view> steps = split(path, ".");
    return [keys = std::vector<std::string>(steps.begin(), steps.end()), value](const Node& node) {
        Yaml found = node.settings[keys.front()];
        if (keys.front() == "materialized")
            found = Yaml::ofText(node.config.materialized);
        else if (found.isNull() && keys.front() == "enabled")
            found = Yaml::ofBool(true);
        else if (keys.front() == "severity" && node.kind == NodeKind::Test)
            return equalsIgnoringCase(value, node.config.test.warnOnly ? "warn" : "error");
        for (const std::string& key : std::span(keys).subspan(1))
            found = Yaml(found[key]);
        const auto equals = [&](const Yaml& one) {
            return one.kind == YamlKind::Bool ? one.boolean() == booleanIn(Yaml::ofText(value))
                                              : one.isScalar() && one.text == value;
        };
        return equals(found) || std::ranges::any_of(found.items(), equals);
    };
}

Result<NodeTest> testTypeTest(const std::string& value) {
    if (value == "unit")
        return resourceTypeTest("unit_test");
    if (value == "data")
        return resourceTypeTest("test");
    if (value != "generic" && value != "schema" && value != "singular")
        return fail(fmt::format("'{}' is not a test type", value), "Choose generic, singular, data or unit.");
    return [isGeneric = value != "singular"](const Node& node) {
        return node.kind == NodeKind::Test && node.genericTest.has_value() == isGeneric;
    };
}

NodeTest versionTest(const std::string& value) {
    return [value](const Node& node) {
        if (node.kind != NodeKind::Model || node.version.empty())
            return node.kind == NodeKind::Model && value == "none";
        const auto rank = [](const std::string& version) {
            return std::pair(parseInteger(version), version);
        };
        const auto order = rank(node.version) <=> rank(node.latestVersion);
        return value == (std::is_eq(order) ? "latest" : std::is_lt(order) ? "old" : "prerelease");
    };
}

/// A test of one text of a node against a pattern. A node whose text is empty never matches.
NodeTest fieldTest(const std::string& value, std::string (*field)(const Node&)) {
    return [pattern = Wildcard(value), field](const Node& node) {
        const std::string text = field(node);
        return !text.empty() && pattern.matches(text);
    };
}

std::string_view impliedMethod(std::string_view value) {
    if (value.find('/') != std::string_view::npos)
        return "path";
    const std::string name = toLower(value);
    return name.ends_with(".sql") || name.ends_with(".py") || name.ends_with(".csv") ? "file" : "fqn";
}

} // namespace

Result<NodeTest> resourceTypeTest(std::string_view type) {
    static constexpr std::array types = {"model",       "source",    "seed",     "test",   "snapshot",
                                         "analysis",    "unit_test", "exposure", "metric", "semantic_model",
                                         "saved_query", "function",  "all",      "default"};
    if (std::ranges::find(types, type) == types.end())
        return fail(fmt::format("'{}' is not a resource type", type),
                    "Choose from: " + join(types, ", ") + ".");
    return [type = std::string(type)](const Node& node) {
        return type == resourceTypeName(node.kind) || type == "all" ||
               (type == "default" && node.kind != NodeKind::Analysis);
    };
}

Result<NodeTest> selectorMethod(const Manifest& manifest, std::string_view selector) {
    const std::size_t colon = selector.find(':');
    const std::string value(selector.substr(colon + 1));
    const std::string_view method =
        colon == std::string_view::npos ? impliedMethod(value) : selector.substr(0, colon);
    if (method == "fqn")
        return fqnTest(value);
    if (method == "path")
        return pathTest(manifest, value);
    if (method == "file")
        return fileTest(value);
    if (method == "source")
        return sourceTest(value);
    if (method.starts_with("config."))
        return configTest(method.substr(7), value);
    if (method == "resource_type")
        return resourceTypeTest(value);
    if (method == "test_type")
        return testTypeTest(value);
    if (method == "version")
        return versionTest(value);
    if (method == "tag")
        return [pattern = Wildcard(value)](const Node& node) {
            return std::ranges::any_of(node.config.tags,
                                       [&](const std::string& tag) { return pattern.matches(tag); });
        };
    if (method == "package")
        return fieldTest(value == "this" ? manifest.projectName : value,
                         [](const Node& node) { return node.package; });
    if (method == "test_name")
        return fieldTest(value, [](const Node& node) {
            return node.genericTest                  ? node.genericTest->name
                   : node.kind == NodeKind::UnitTest ? node.name
                                                     : "";
        });
    if (method == "exposure")
        return fieldTest(value.substr(value.find('.') + 1),
                         [](const Node& node) { return node.kind == NodeKind::Exposure ? node.name : ""; });
    if (method == "unit_test")
        return fieldTest(value.substr(value.find('.') + 1),
                         [](const Node& node) { return node.kind == NodeKind::UnitTest ? node.name : ""; });
    if (method == "group")
        return fieldTest(value, [](const Node& node) { return node.settings["group"].text; });
    if (method == "access")
        return fieldTest(value, [](const Node& node) {
            return node.kind != NodeKind::Model   ? ""
                   : node.settings.find("access") ? node.settings["access"].text
                                                  : "protected";
        });
    return fail(
        fmt::format("Daybook does not support the selector method '{}'", method),
        "Select by name, or by tag:, path:, file:, source:, package:, config., resource_type:, test_type:, test_name:, exposure:, group:, access:, version: or selector:.");
}

} // namespace daybook
