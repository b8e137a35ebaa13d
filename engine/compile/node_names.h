#pragma once

#include "compile/manifest.h"

#include <unordered_map>

namespace daybook {

/// `ref('orders')` or `source('shop', 'orders')`.
std::string callText(const Reference& reference);

/// Finds nodes by id and by reference. It knows them by their places in the list that it was given, whose
/// nodes must outlive it.
class NodeNames {
public:
    NodeNames(std::vector<const Node*> nodes, std::string projectName);

    std::optional<std::size_t> byId(std::string_view id) const;
    /// An enabled node: the project's own first, then the calling package's, then any.
    std::optional<std::size_t> byReference(const Reference& reference, std::string_view package) const;
    bool isDisabled(const Reference& reference) const;
    /// With no place. If it `suggests`, the hint is a name that may have been meant.
    Diagnostic whyNotFound(const Reference& reference, bool suggests = true) const;

    /// Each node's index in the manifest, if it is there.
    std::vector<std::optional<NodeIndex>> indexes;

private:
    std::string likeliestName(const Reference& reference) const;

    std::vector<const Node*> m_nodes;
    std::string m_projectName;
    std::unordered_map<std::string_view, std::size_t> m_ids;
    std::unordered_multimap<std::string_view, std::size_t> m_names;
};

} // namespace daybook
