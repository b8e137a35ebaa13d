#include "compile/selection.h"

#include "base/text.h"
#include "compile/parse/setting_reader.h"
#include "compile/selector_methods.h"
#include "compile/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

/// For each node of the manifest, whether it is in the set.
using Members = std::vector<bool>;

constexpr std::int64_t anyDepth = std::numeric_limits<std::int64_t>::max();

struct Criterion {
    std::string_view selector;
    bool childrensParents = false;
    std::int64_t parents = 0;
    std::int64_t children = 0;
};

Result<Criterion> parseCriterion(std::string_view text) {
    Criterion criterion{.childrensParents = text.starts_with('@')};
    std::string_view rest = text.substr(criterion.childrensParents ? 1 : 0);
    if (const auto plus = rest.find_first_not_of("0123456789");
        plus != std::string_view::npos && rest[plus] == '+') {
        criterion.parents = parseInteger(rest.substr(0, plus)).value_or(anyDepth);
        rest.remove_prefix(plus + 1);
    }
    if (const auto plus = rest.find_last_not_of("0123456789");
        plus != std::string_view::npos && rest[plus] == '+') {
        criterion.children = parseInteger(rest.substr(plus + 1)).value_or(anyDepth);
        rest = rest.substr(0, plus);
    }
    if (rest.empty() || rest.ends_with(':'))
        return fail(fmt::format("the selector '{}' names nothing", text),
                    "Write a name, as in +my_model or tag:daily.");
    if (criterion.childrensParents && criterion.children > 0)
        return fail(fmt::format("the selector '{}' has both @ and a trailing +", text), "Keep one of them.");
    criterion.selector = rest;
    return criterion;
}

/// A criterion of selectors.yml, in any of its forms, as the command line has it.
std::string criterionText(const Yaml& written) {
    if (!written.isMap() || written.entries().empty())
        return written.text;
    const auto steps = [&](const std::string& way) {
        return booleanIn(written[way]).value_or(false) ? std::optional(written[way + "_depth"].text)
                                                       : std::nullopt;
    };
    const YamlEntry& first = written.entries().front();
    std::string text = written.find("method") ? written["method"].text + ":" + written["value"].text
                                              : first.key + ":" + first.value.text;
    if (const auto depth = steps("parents"))
        text = *depth + "+" + text;
    if (const auto depth = steps("children"))
        text += "+" + *depth;
    return booleanIn(written["childrens_parents"]).value_or(false) ? "@" + text : text;
}

/// The members, and all within `depth` edges of them.
Members reach(Members members, const std::vector<std::vector<NodeIndex>>& edges, std::int64_t depth) {
    std::vector<NodeIndex> frontier;
    for (NodeIndex i = 0; depth > 0 && i < members.size(); ++i) {
        if (members[i])
            frontier.push_back(i);
    }
    for (; depth > 0 && !frontier.empty(); --depth) {
        for (const NodeIndex from : std::exchange(frontier, {})) {
            for (const NodeIndex to : edges[from]) {
                if (!members[to])
                    frontier.push_back(to);
                members[to] = true;
            }
        }
    }
    return members;
}

template <class Combine>
void combineInto(Members& members, const Members& others, Combine combine) {
    for (NodeIndex i = 0; i < members.size(); ++i)
        members[i] = combine(members[i], others[i]);
}

class Selector {
public:
    Selector(const Manifest& manifest, std::vector<Diagnostic>& warnings)
        : m_manifest(manifest), m_warnings(warnings), m_named(manifest.nodes.size()) {}

    const Members& named() const { return m_named; }

    /// Spaces part the members of a union, and commas those of an intersection.
    Result<Members> anyOf(const std::vector<std::string>& arguments) {
        Members members(m_manifest.nodes.size());
        for (const std::string& argument : arguments) {
            for (const std::string_view word : wordsOf(argument)) {
                TRY_ASSIGN(const Members some, allOf(word));
                combineInto(members, some, std::logical_or());
            }
        }
        return members;
    }

    /// A definition of selectors.yml. What an `exclude` in a list names is taken from that whole list.
    Result<Members> definedAs(const Yaml& definition) {
        const bool intersects = definition.find("intersection") != nullptr;
        const Yaml& parts =
            definition.isList() ? definition : definition[intersects ? "intersection" : "union"];
        const bool isExclusion = definition.entries().size() == 1 && definition.find("exclude");
        Members members(m_manifest.nodes.size(), intersects || isExclusion);
        if (!parts.isList() && !isExclusion) {
            TRY_ASSIGN(members, anyOf({criterionText(definition)}));
        }
        std::vector<const Yaml*> exclusions = {&definition["exclude"]};
        for (const Yaml& part : parts.items()) {
            if (part.entries().size() == 1 && part.find("exclude")) {
                exclusions.push_back(&part["exclude"]);
                continue;
            }
            TRY_ASSIGN(const Members some, definedAs(part));
            combineInto(members, some, [&](bool a, bool b) { return intersects ? a && b : a || b; });
        }
        for (const Yaml* exclusion : exclusions) {
            TRY_ASSIGN(const Members some,
                       exclusion->isNull() ? Members(members.size()) : definedAs(*exclusion));
            combineInto(members, some, [](bool a, bool b) { return a && !b; });
        }
        return members;
    }

private:
    Result<Members> definedByName(std::string_view name) {
        if (m_defined.contains(name)) {
            const auto& known = m_defined.find(name)->second;
            return known ? Result<Members>(*known)
                         : fail(fmt::format("the selector '{}' is defined by itself", name));
        }
        for (const Yaml& selector : m_manifest.setup->selectors.items()) {
            if (selector["name"].text != name)
                continue;
            std::optional<Members>& members = m_defined[std::string(name)];
            TRY_ASSIGN(members, definedAs(selector["definition"]));
            return *members;
        }
        return fail(fmt::format("selectors.yml has no selector named '{}'", name));
    }

    /// A name or a path may have spaces in it, so an argument that matches as a whole is not parted.
    std::vector<std::string_view> wordsOf(std::string_view argument) const {
        std::vector<std::string_view> words = split(trim(argument), " ");
        std::erase(words, "");
        if (words.size() < 2)
            return words;
        const auto whole = parseCriterion(trim(argument)).and_then([&](const Criterion& one) {
            return matching(one.selector);
        });
        return whole && std::ranges::count(*whole, true) > 0 ? std::vector{trim(argument)} : words;
    }

    Result<Members> matching(std::string_view selector) const {
        TRY_ASSIGN(const NodeTest test, selectorMethod(m_manifest, selector));
        Members members(m_manifest.nodes.size());
        for (NodeIndex i = 0; i < members.size(); ++i)
            members[i] = m_manifest.node(i).kind != NodeKind::Operation && test(m_manifest.node(i));
        return members;
    }

    Result<Members> allOf(std::string_view word) {
        Members members(m_manifest.nodes.size(), true);
        Members named(members.size());
        for (const std::string_view part : split(word, ",")) {
            TRY_ASSIGN(const Criterion criterion, parseCriterion(part));
            if (criterion.selector.starts_with("selector:")) {
                TRY_ASSIGN(const Members defined, definedByName(criterion.selector.substr(9)));
                combineInto(members, withRelatives(defined, criterion), std::logical_and());
                continue;
            }
            TRY_ASSIGN(const Members direct, matching(criterion.selector));
            if (std::ranges::count(direct, true) == 0)
                m_warnings.push_back(
                    {.message = fmt::format("the selector '{}' matches no enabled node", part),
                     .severity = Severity::Warning});
            combineInto(named, direct, std::logical_or());
            combineInto(members, withTests(withRelatives(direct, criterion)), std::logical_and());
        }
        combineInto(named, members, std::logical_and());
        combineInto(m_named, named, std::logical_or());
        return members;
    }

    Members withRelatives(const Members& direct, const Criterion& criterion) const {
        if (criterion.childrensParents)
            return reach(reach(direct, m_manifest.children, anyDepth), m_manifest.parents, anyDepth);
        Members members = reach(direct, m_manifest.parents, criterion.parents);
        combineInto(members, reach(direct, m_manifest.children, criterion.children), std::logical_or());
        return members;
    }

    Members withTests(Members members) const {
        for (NodeIndex i = 0; i < members.size(); ++i) {
            const NodeKind kind = m_manifest.node(i).kind;
            if (kind == NodeKind::Test || kind == NodeKind::UnitTest)
                members[i] = members[i] || std::ranges::any_of(m_manifest.parents[i], [&](NodeIndex parent) {
                                 return members[parent];
                             });
        }
        return members;
    }

    const Manifest& m_manifest;
    std::vector<Diagnostic>& m_warnings;
    Members m_named;
    std::map<std::string, std::optional<Members>, std::less<>>
        m_defined; ///< Nullopt while it is being worked out.
};

bool hasEmptyFile(const Node& node) {
    return node.source && node.kind != NodeKind::Seed && !node.error && trim(node.source->text).empty();
}

/// As in dbt, the default selector holds only where nothing is selected or excluded.
std::vector<std::string> selectorsOf(const Manifest& manifest, const Selection& selection) {
    for (const Yaml& selector : manifest.setup->selectors.items()) {
        if (selection.select.empty() && selection.exclude.empty() &&
            booleanIn(selector["default"]).value_or(false))
            return {"selector:" + selector["name"].text};
    }
    return selection.select;
}

} // namespace

Result<Selected> selectNodes(const Manifest& manifest, const Selection& selection) {
    Selected selected;
    Selector includer(manifest, selected.warnings);
    const std::vector<std::string> selectors = selectorsOf(manifest, selection);
    const bool takesAll = selectors.empty();
    TRY_ASSIGN(const Members included, includer.anyOf(selectors));
    TRY_ASSIGN(const Members excluded, Selector(manifest, selected.warnings).anyOf(selection.exclude));
    std::vector<NodeTest> types;
    for (const std::string& type : selection.resourceTypes) {
        TRY_ASSIGN(types.emplace_back(), resourceTypeTest(type));
    }
    for (NodeIndex i = 0; i < manifest.nodes.size(); ++i) {
        const Node& node = manifest.node(i);
        const bool isOfType =
            types.empty() || std::ranges::any_of(types, [&](const NodeTest& test) { return test(node); });
        if (node.kind == NodeKind::Operation || !(takesAll || included[i]) || excluded[i] || !isOfType)
            continue;
        if (!selection.withEmptyFiles && hasEmptyFile(node)) {
            if (includer.named()[i])
                selected.warnings.push_back({.message = "the file is empty, so it is left out",
                                             .file = node.file,
                                             .severity = Severity::Warning});
            continue;
        }
        selected.nodes.push_back(i);
        if (takesAll || includer.named()[i])
            selected.named.push_back(i);
    }
    return selected;
}

std::string selectorFor(const Manifest& manifest, NodeIndex index) {
    const Node& node = manifest.node(index);
    if (node.kind == NodeKind::Source)
        return "source:" + node.package + "." + node.name;
    const auto isAlone = [&](const std::string& selector) {
        const auto selected = selectNodes(manifest, {.select = {selector}, .withEmptyFiles = true});
        return selected && selected->named == std::vector{index};
    };
    const std::string fqn = join(node.fqn, ".");
    for (const std::string& selector : {node.name, fqn}) {
        if (isAlone(selector))
            return selector;
    }
    return node.genericTest ? fqn : "path:" + node.file;
}

} // namespace daybook
