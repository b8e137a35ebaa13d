#include "compile/graph.h"

#include "base/containers.h"
#include "base/text.h"
#include "compile/node_names.h"
#include "compile/parse/node_parser.h"
#include "compile/parse/parsed.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace daybook {
namespace {

struct RelationHash {
    std::size_t operator()(const Relation* relation) const {
        return std::hash<std::string>()(relation->identifier);
    }
    bool operator()(const Relation* a, const Relation* b) const {
        return std::tie(a->identifier, a->schema, a->database) ==
               std::tie(b->identifier, b->schema, b->database);
    }
};

/// Each looks at every node, and one broken file of sources can leave thousands of inputs unknown.
constexpr int maxSuggestions = 100;

class Linker {
public:
    explicit Linker(Manifest& manifest) : m_manifest(manifest) {
        m_nodes = manifest.parsed->operations.nodes;
        for (const auto& file : manifest.parsed->files) {
            if (file)
                append(m_nodes, file->nodes);
        }
        std::vector<const Node*> plain(m_nodes.size());
        std::ranges::transform(m_nodes, plain.begin(), [](const auto& node) { return node.get(); });
        m_names = std::make_shared<NodeNames>(std::move(plain), manifest.projectName);
        m_parents.resize(m_nodes.size());
        m_states.resize(m_nodes.size());
        m_lastChild.resize(m_nodes.size());
    }

    void link() {
        for (std::size_t i = 0; i < m_nodes.size(); ++i)
            m_states[i] =
                m_nodes[i]->enabled && isFirstOfItsId(i) && findParents(i) ? State::Waiting : State::Dropped;
        refuseOverriddenSources();
        checkRelations();
        for (std::size_t i = 0; i < m_nodes.size(); ++i) {
            if (m_states[i] == State::Waiting)
                placeAfterParents(i);
        }
        publish();
    }

private:
    enum class State : std::uint8_t { Waiting, OnPath, Placed, Dropped };

    void blame(std::size_t i, Diagnostic error) {
        if (m_nodes[i]->error)
            return;
        auto copy = std::make_shared<Node>(*m_nodes[i]);
        noteError(*copy, std::move(error));
        m_nodes[i] = std::move(copy);
    }

    bool isFirstOfItsId(std::size_t i) {
        const Node& node = *m_nodes[i];
        const std::size_t first = *m_names->byId(node.id);
        if (first != i && !node.genericTest)
            blame(first, {.message = fmt::format("the {} '{}' is also defined in {}",
                                                 resourceTypeName(node.kind), node.name, node.file),
                          .hint = "Rename or remove one of them."});
        return first == i;
    }

    /// False for a test of something that is not there, which dbt leaves out.
    bool findParents(std::size_t i) {
        const std::shared_ptr<const Node> node = m_nodes[i];
        const bool isTest = node->kind == NodeKind::Test || node->kind == NodeKind::UnitTest;
        for (const Reference& reference : node->references) {
            if (const auto parent = m_names->byReference(reference, node->package)) {
                const bool isOwnHook = *parent == i && reference.span.line == 0;
                if (!isOwnHook && std::exchange(m_lastChild[*parent], i) != i)
                    m_parents[i].push_back(*parent);
                continue;
            }
            const bool isSubject = node->genericTest && &reference == node->references.data();
            if (isTest && (isSubject || m_names->isDisabled(reference)))
                return false;
            if (m_nodes[i]->error && !isTest)
                continue;
            Diagnostic error = m_names->whyNotFound(reference, ++m_unknownInputs <= maxSuggestions);
            error.file = node->file;
            error.span = reference.span;
            if (isTest) {
                error.severity = Severity::Warning;
                error.message += ", so this test is left out";
                m_manifest.problems.push_back(std::move(error));
                return false;
            }
            blame(i, std::move(error));
        }
        return true;
    }

    void refuseOverriddenSources() {
        for (const auto& file : m_manifest.parsed->files) {
            for (std::size_t k = 0; file && k < file->overrides.size(); ++k) {
                const auto& [source, error] = file->overrides[k];
                for (std::size_t i = 0; i < m_nodes.size(); ++i) {
                    if (m_nodes[i]->id.starts_with("source." + source + "."))
                        blame(i, error);
                }
            }
        }
    }

    void checkRelations() {
        std::unordered_map<const Relation*, std::size_t, RelationHash, RelationHash> builders(m_nodes.size());
        // Blaming a node replaces it, so the relations are read from the nodes as they are now.
        const auto nodes = m_nodes;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const Node& node = *nodes[i];
            const bool builds = node.kind == NodeKind::Model || node.kind == NodeKind::Seed ||
                                node.kind == NodeKind::Snapshot;
            if (m_states[i] == State::Dropped || !builds || node.isEphemeral() || !node.configKnown)
                continue;
            const std::size_t first = builders.emplace(&node.relation, i).first->second;
            if (first == i)
                continue;
            const Diagnostic error{.message =
                                       fmt::format("{} and {} would both build {}", nodes[first]->file,
                                                   node.file, m_manifest.dialect->render(node.relation)),
                                   .hint = "Give one of them another alias or schema."};
            blame(first, error);
            blame(i, error);
        }
    }

    struct Step {
        std::size_t node = 0;
        std::size_t nextParent = 0;
    };

    void blameCycle(std::span<const Step> path, std::size_t start) {
        if (m_nodes[start]->error && m_nodes[path.back().node]->error)
            return;
        const auto cycle = path.subspan(std::ranges::find(path, start, &Step::node) - path.begin());
        const auto nameOf = [&](const Step& step) { return m_nodes[step.node]->name; };
        const std::string way =
            joinMapped(cycle.first(std::min<std::size_t>(cycle.size(), 20)), " reads ", nameOf) +
            (cycle.size() > 20 ? " ... reads " : " reads ") + m_nodes[start]->name;
        for (const Step& step : cycle) {
            const Node& node = *m_nodes[step.node];
            const std::size_t parent = m_parents[step.node][step.nextParent - 1];
            const auto call = std::ranges::find(node.references, m_nodes[parent]->name, &Reference::name);
            blame(step.node, {"there is a cycle: " + way, node.file, call->span,
                              "Remove one of these refs. A model reads its own table as {{ this }}."});
        }
    }

    void placeAfterParents(std::size_t first) {
        m_path = {{first}};
        m_states[first] = State::OnPath;
        while (!m_path.empty()) {
            Step& step = m_path.back();
            std::vector<std::size_t>& parents = m_parents[step.node];
            if (step.nextParent == parents.size()) {
                m_states[step.node] = State::Placed;
                m_names->indexes[step.node] = m_order.size();
                m_order.push_back(step.node);
                m_path.pop_back();
                continue;
            }
            const std::size_t parent = parents[step.nextParent++];
            if (m_states[parent] == State::OnPath) {
                blameCycle(m_path, parent);
                parents.erase(parents.begin() + static_cast<std::ptrdiff_t>(--step.nextParent));
            } else if (m_states[parent] == State::Waiting) {
                m_states[parent] = State::OnPath;
                m_path.push_back({parent});
            }
        }
    }

    void publish() {
        m_manifest.children.resize(m_order.size());
        for (const std::size_t i : m_order) {
            const NodeIndex index = m_manifest.nodes.size();
            const Node& node = *m_manifest.nodes.emplace_back(std::move(m_nodes[i]));
            for (std::size_t& parent : m_parents[i]) {
                parent = *m_names->indexes[parent];
                if (node.kind != NodeKind::Operation)
                    m_manifest.children[parent].push_back(index);
            }
            m_manifest.parents.push_back(std::move(m_parents[i]));
            if (node.kind == NodeKind::Operation)
                (node.config.tags.back() == "on-run-start" ? m_manifest.onRunStart : m_manifest.onRunEnd)
                    .push_back(index);
            if (node.error)
                m_manifest.problems.push_back(*node.error);
        }
        m_manifest.names = std::move(m_names);
    }

    Manifest& m_manifest;
    std::vector<std::shared_ptr<const Node>> m_nodes;
    std::shared_ptr<NodeNames> m_names;
    std::vector<std::vector<std::size_t>> m_parents;
    std::vector<std::optional<std::size_t>> m_lastChild; ///< The latest node to take each as a parent.
    int m_unknownInputs = 0;
    std::vector<State> m_states;
    std::vector<Step> m_path;
    std::vector<std::size_t> m_order;
};

} // namespace

void linkNodes(Manifest& manifest) {
    Linker(manifest).link();
}

} // namespace daybook
