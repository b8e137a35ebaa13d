#pragma once

#include "compile/parse/file_nodes.h"

namespace daybook {

/// The nodes of every file, before they are linked.
struct Parsed {
    std::vector<std::shared_ptr<const FileNodes>> files; ///< One for each of the manifest's; null for macros.
    FileNodes operations;
    std::vector<Diagnostic> problems;
};

/// Of `previous`, which has the same setup and macros of the same names, all is kept that does not depend on
/// a file that has changed.
Parsed parseFiles(Scope scope, const SourceFiles& files, const Manifest* previous);

} // namespace daybook
