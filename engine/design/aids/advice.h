#pragma once

#include "compile/compiler.h"
#include "design/editing/text_change.h"
#include "workspace/workspace.h"

namespace daybook::design {

struct Fix {
    std::string title;
    Edit edit;
};

/// Something that compiles but is probably not meant.
struct Advice {
    Diagnostic finding;
    std::vector<Fix> fixes;
};

/// From what is already known of the warehouse. `compiled` is the model's preview, or null if it has none.
std::vector<Advice> adviseOn(const Workspace& workspace, NodeIndex node, const Compiled* compiled);

} // namespace daybook::design
