#pragma once

#include "compile/parse/parsed.h"

namespace daybook {

/// For the configs in the project's dbt_project.yml that have no effect: those of a folder that holds no
/// model, and `persist_docs`.
std::vector<Diagnostic> projectWarnings(const Package& project, const Parsed& parsed);

} // namespace daybook
