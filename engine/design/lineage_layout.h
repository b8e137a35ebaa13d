#pragma once

#include "compile/manifest.h"

namespace daybook::design {

/// In pixels, from the top left.
struct Point {
    double x = 0;
    double y = 0;
};

struct LineageBox {
    NodeIndex node = 0;
    Point centre;
    double width = 0;
    int hidden = 0; ///< Its parents and children that were left out.
};

struct LineageEdge {
    /// How a microbatch model reads the input; Plain for any other model.
    enum class Kind { Plain, Filtered, Whole };

    NodeIndex from = 0;
    NodeIndex to = 0;
    Kind kind = Kind::Plain;
    std::vector<Point> curve; ///< A start, then three points for each cubic piece.
};

struct LineageGraph {
    std::vector<LineageBox> boxes;
    std::vector<LineageEdge> edges;
};

inline constexpr double lineageBoxHeight = 44;
inline constexpr std::size_t maxLineageBoxes = 120;

/// What lies within `depth` steps upstream and downstream of a node, nearest first and without tests, laid
/// out from left to right.
Result<LineageGraph> layOutLineage(const Manifest& manifest, NodeIndex centre, int depth,
                                   const std::function<double(const Node&)>& widthOf);

} // namespace daybook::design
