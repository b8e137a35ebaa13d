#include "compile/node_names.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

bool canBeNamed(const Node& node) {
    using enum NodeKind;
    return node.kind == Model || node.kind == Seed || node.kind == Snapshot || node.kind == Source;
}

bool answersTo(const Node& node, const Reference& reference) {
    return reference.isSource == (node.kind == NodeKind::Source) &&
           (reference.package.empty() || reference.package == node.package) &&
           node.version == (reference.version.empty() ? node.latestVersion : reference.version);
}

/// Whether they differ only in case, or in one stretch of at most two bytes.
bool isSlip(std::string_view a, std::string_view b) {
    if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > 2)
        return false;
    const auto head = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    const auto tail = static_cast<std::size_t>(
        std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
    return (head + tail >= 3 && head + tail + 2 >= std::max(a.size(), b.size())) || equalsIgnoringCase(a, b);
}

} // namespace

std::string callText(const Reference& reference) {
    const auto quoted = [](const std::string& text) { return jinja::Value(text).repr(); };
    const std::string& name = reference.name;
    if (reference.isSource)
        return fmt::format("source({}, {})", quoted(name.substr(0, name.find('.'))),
                           quoted(name.substr(name.find('.') + 1)));
    return fmt::format("ref({}{}{})", reference.package.empty() ? "" : quoted(reference.package) + ", ",
                       quoted(name),
                       reference.version.empty() ? "" : ", version=" + quoted(reference.version));
}

NodeNames::NodeNames(std::vector<const Node*> nodes, std::string projectName)
    : indexes(nodes.size()), m_nodes(std::move(nodes)), m_projectName(std::move(projectName)) {
    m_ids.reserve(m_nodes.size());
    m_names.reserve(m_nodes.size());
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        if (m_nodes[i]->enabled)
            m_ids.emplace(m_nodes[i]->id, i);
        if (canBeNamed(*m_nodes[i]))
            m_names.emplace(m_nodes[i]->name, i);
    }
}

std::optional<std::size_t> NodeNames::byId(std::string_view id) const {
    const auto found = m_ids.find(id);
    return found == m_ids.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> NodeNames::byReference(const Reference& reference,
                                                  std::string_view package) const {
    const auto rank = [&](std::size_t i) {
        return std::tuple(m_nodes[i]->package != m_projectName, m_nodes[i]->package != package, i);
    };
    std::optional<std::size_t> best;
    const auto [first, last] = m_names.equal_range(reference.name);
    for (auto entry = first; entry != last; ++entry) {
        const Node& node = *m_nodes[entry->second];
        if (node.enabled && answersTo(node, reference) && (!best || rank(entry->second) < rank(*best)))
            best = entry->second;
    }
    return best;
}

bool NodeNames::isDisabled(const Reference& reference) const {
    const auto [first, last] = m_names.equal_range(reference.name);
    return std::any_of(first, last,
                       [&](const auto& entry) { return answersTo(*m_nodes[entry.second], reference); });
}

std::string NodeNames::likeliestName(const Reference& reference) const {
    for (const Node* node : m_nodes) {
        if (canBeNamed(*node) && node->enabled && answersTo(*node, reference) &&
            isSlip(node->name, reference.name))
            return node->name;
    }
    return {};
}

Diagnostic NodeNames::whyNotFound(const Reference& reference, bool suggests) const {
    if (isDisabled(reference))
        return {.message = callText(reference) + " is disabled",
                .hint = "Enable it, or disable what reads it too."};
    Diagnostic error{.message = fmt::format("{} names no {} of this project", callText(reference),
                                            reference.isSource ? "source" : "model, seed or snapshot"),
                     .hint =
                         reference.isSource
                             ? "Declare it under `sources:` in a YAML file, and mend any errors in that file."
                             : "Check the spelling: a model has the name of its file."};
    if (const std::string other = suggests ? likeliestName(reference) : ""; !other.empty())
        error.hint = fmt::format("Did you mean '{}'?", other);
    return error;
}

} // namespace daybook
