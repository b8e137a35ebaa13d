#pragma once

#include "compile/manifest.h"

namespace daybook::design {

/// A call of `ref` or `source` with literal names, in SQL or in YAML. Offsets are bytes.
struct WrittenReference {
    Reference reference;
    std::size_t begin = 0;
    std::size_t end = 0;       ///< After its closing bracket.
    std::size_t nameBegin = 0; ///< Of its last name, inside the quotes.
};

std::vector<WrittenReference> findReferences(std::string_view text);

/// Those that name this node.
std::vector<WrittenReference> findReferencesTo(const Manifest& manifest, NodeIndex node,
                                               std::string_view text);

/// The node that a whole file defines, such as a model or a seed.
std::optional<NodeIndex> nodeOfFile(const Manifest& manifest, std::string_view file);

struct Definition {
    std::string file;
    Span span;
};

/// Where the ref, source, var, macro or CTE at the offset is defined.
std::optional<Definition> findDefinition(const Manifest& manifest, const std::string& file,
                                         std::string_view text, std::size_t offset);

/// The start of the run of name characters that ends at the offset.
std::size_t wordStart(std::string_view text, std::size_t offset);

} // namespace daybook::design
