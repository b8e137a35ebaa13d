#pragma once

#include "compile/parse/file_nodes.h"

namespace daybook {

/// A node with its id and fqn, which is the package, the file's folders and `tail`.
Node draftNode(Scope scope, const std::shared_ptr<const SourceFile>& file, NodeKind kind, std::string name,
               std::initializer_list<std::string_view> tail = {});

/// Lays the project's configs, and then those of the node's properties, under those that it will call for.
void applyWrittenSettings(Scope scope, Node& node);

/// Renders the node's code without executing, and from what it calls settles the references, settings,
/// relation and config. With a request, its vars and clock count. Any error is left in the node.
void evaluateNode(Scope scope, Node& node, FileNodes& into, const CompileRequest* request = nullptr);

/// Settles a node whose settings are whole: its config, whether it is enabled, and whether it is run.
void settleConfig(Scope scope, Node& node);

/// Reads the description and the columns from the node's properties.
void describeNode(Scope scope, Node& node, FileNodes& into);

/// The error at a place that the user can edit: the call that led into a built-in macro, or else the node.
Diagnostic placedError(const Node& node, Diagnostic error);

/// Keeps the node's first error.
void noteError(Node& node, Diagnostic error);

/// What a generic test's macro gives.
Result<jinja::Rendered> renderGenericTest(NodeContext& context);

} // namespace daybook
