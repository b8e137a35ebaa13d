#pragma once

#include "compile/manifest.h"

namespace daybook {

/// dbt's --select, --exclude and --resource-type.
struct Selection {
    std::vector<std::string> select; ///< Empty for the default of selectors.yml, or else everything.
    std::vector<std::string> exclude;
    std::vector<std::string> resourceTypes;
    /// As in dbt, a model or a test whose file is blank is listed, but neither compiled nor run.
    bool withEmptyFiles = false;
};

struct Selected {
    std::vector<NodeIndex> nodes; ///< In graph order, with the tests that come with them.
    /// The nodes that a selector names itself, rather than reaches by `+` or `@`.
    std::vector<NodeIndex> named;
    std::vector<Diagnostic> warnings; ///< For selectors that match nothing, or an empty file.
};

Result<Selected> selectNodes(const Manifest& manifest, const Selection& selection);

/// A selector for this node alone.
std::string selectorFor(const Manifest& manifest, NodeIndex node);

} // namespace daybook
