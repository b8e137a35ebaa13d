#include "design/lineage_layout.h"

#include "base/containers.h"
#include "compile/outline.h"

#include <fmt/format.h>
#include <graphviz/gvc.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

namespace daybook::design {
namespace {

constexpr double pointsPerInch = 72;

bool isDrawn(const Node& node) {
    return node.kind != NodeKind::Test && node.kind != NodeKind::UnitTest && node.kind != NodeKind::Operation;
}

std::set<NodeIndex> neighbourhood(const Manifest& manifest, NodeIndex centre, int depth) {
    struct Visit {
        NodeIndex node;
        const std::vector<std::vector<NodeIndex>>* links;
        int depth;
    };
    std::set<NodeIndex> chosen{centre};
    std::deque<Visit> queue{{centre, &manifest.parents, 0}, {centre, &manifest.children, 0}};
    for (; !queue.empty() && queue.front().depth < depth; queue.pop_front()) {
        const Visit at = queue.front();
        for (const NodeIndex next : (*at.links)[at.node])
            if (chosen.size() < maxLineageBoxes && isDrawn(manifest.node(next)) && chosen.insert(next).second)
                queue.push_back({next, at.links, at.depth + 1});
    }
    return chosen;
}

std::vector<LineageEdge> edgesInto(const Manifest& manifest, NodeIndex child,
                                   const std::set<NodeIndex>& chosen) {
    using enum LineageEdge::Kind;
    const bool batched = manifest.node(child).isMicrobatch();
    std::vector<LineageEdge> edges;
    for (const NodeInput& input : inputsOf(manifest, child))
        if (chosen.contains(input.node))
            edges.push_back({input.node, child, !batched ? Plain : input.filtered ? Filtered : Whole});
    return edges;
}

/// Graphviz takes its names as `char*`.
void setDefault(Agraph_t* graph, int kind, std::string name, std::string value) {
    agattr(graph, kind, name.data(), value.data());
}

Agraph_t* openGraph() {
    Agraph_t* graph = agopen(nullptr, Agdirected, nullptr);
    setDefault(graph, AGRAPH, "rankdir", "LR");
    setDefault(graph, AGRAPH, "ranksep", "1");
    setDefault(graph, AGRAPH, "nodesep", "0.2");
    setDefault(graph, AGNODE, "shape", "box");
    setDefault(graph, AGNODE, "fixedsize", "true");
    setDefault(graph, AGNODE, "label", "");
    setDefault(graph, AGNODE, "width", "1");
    setDefault(graph, AGNODE, "height", fmt::format("{}", lineageBoxHeight / pointsPerInch));
    setDefault(graph, AGEDGE, "dir", "none");
    setDefault(graph, AGEDGE, "tailport", "e");
    setDefault(graph, AGEDGE, "headport", "w");
    return graph;
}

Result<> place(LineageGraph& lineage) {
    // Graphviz keeps its state in globals.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    static GVC_t* const context = gvContext();
    const std::unique_ptr<Agraph_t, decltype(&agclose)> graph(openGraph(), agclose);
    std::map<NodeIndex, Agnode_t*> nodes;
    for (const LineageBox& box : lineage.boxes) {
        nodes[box.node] = agnode(graph.get(), std::to_string(box.node).data(), 1);
        agset(nodes[box.node], std::string("width").data(),
              fmt::format("{}", box.width / pointsPerInch).data());
    }
    std::vector<Agedge_t*> edges;
    edges.reserve(lineage.edges.size());
    for (const LineageEdge& edge : lineage.edges)
        edges.push_back(agedge(graph.get(), nodes[edge.from], nodes[edge.to], nullptr, 1));
    if (gvLayout(context, graph.get(), "dot") != 0)
        return fail("Graphviz could not lay out the graph", "Check that its dot layout plugin is installed.");
    const auto flipped = [top = GD_bb(graph.get()).UR.y](pointf point) {
        return Point{point.x, top - point.y};
    };
    for (LineageBox& box : lineage.boxes)
        box.centre = flipped(ND_coord(nodes[box.node]));
    for (std::size_t i = 0; i < edges.size(); ++i)
        if (const splines* curves = ED_spl(edges[i]))
            for (const pointf& point : std::span(curves->list->list, curves->list->size))
                lineage.edges[i].curve.push_back(flipped(point));
    gvFreeLayout(context, graph.get());
    return {};
}

} // namespace

Result<LineageGraph> layOutLineage(const Manifest& manifest, NodeIndex centre, int depth,
                                   const std::function<double(const Node&)>& widthOf) {
    const std::set<NodeIndex> chosen = neighbourhood(manifest, centre, depth);
    const auto leftOut = [&](NodeIndex other) {
        return isDrawn(manifest.node(other)) && !chosen.contains(other);
    };
    LineageGraph lineage;
    for (const NodeIndex node : chosen) {
        const auto hidden = std::ranges::count_if(manifest.parents[node], leftOut) +
                            std::ranges::count_if(manifest.children[node], leftOut);
        lineage.boxes.push_back({node, {}, widthOf(manifest.node(node)), static_cast<int>(hidden)});
        append(lineage.edges, edgesInto(manifest, node, chosen));
    }
    TRY(place(lineage));
    return lineage;
}

} // namespace daybook::design
