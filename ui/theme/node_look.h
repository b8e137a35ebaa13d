#pragma once

#include "compile/node.h"

#include <QString>

/// How a node or a file is told apart, wherever it is listed.
namespace daybook {

QString iconOf(const Node& node);
QString iconOfFile(std::string_view file);
/// `view`, `microbatch by day`, `source`.
QString kindText(const Node& node);

} // namespace daybook
