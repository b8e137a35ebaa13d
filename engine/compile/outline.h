#pragma once

#include "compile/manifest.h"

/// What a project defines and where, for those who show it or edit it. Nothing here renders or reads a file.
namespace daybook {

struct NodeInput {
    NodeIndex node = 0;
    bool filtered = false; ///< A batch reads it through a filter on its event_time.
    bool whole = false;    ///< It is read without one. Both hold where it is read in both ways.
};

/// One for each of the node's parents.
std::vector<NodeInput> inputsOf(const Manifest& manifest, NodeIndex node);

/// The node that a reference names, as seen from a package.
std::optional<NodeIndex> resolve(const Manifest& manifest, const Reference& reference,
                                 std::string_view package);

struct MacroOutline {
    std::string package; ///< `dbt` for Daybook's own, which have no file.
    std::string name;    ///< A generic test's starts with `test_`.
    std::vector<std::string> parameters;
    std::string file;
    Span span;
};

std::vector<MacroOutline> macrosOf(const Manifest& manifest);

struct VarOutline {
    std::string name;
    std::string scope; ///< The package that it is for, or empty for all.
    Yaml value;
    std::string file; ///< Empty for one from the command line.
    Span span;
};

/// Strongest first.
std::vector<VarOutline> varsOf(const Manifest& manifest);

} // namespace daybook
