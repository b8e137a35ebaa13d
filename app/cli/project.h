#pragma once

#include "options.h"

namespace daybook::cli {

/// The time of `--now`, if it was given.
Result<std::optional<Instant>> fixedNow(const Options& options);

/// Opens the project of `--project-dir` or DBT_PROJECT_DIR, or else the nearest at or above the current
/// folder.
Result<Workspace> openProject(const Options& options);

/// Reports the project's problems, less those of single nodes: they show where the node is used.
void reportProjectProblems(const Manifest& manifest, const Options& options);

/// Opens the project, reports its problems and selects from it.
struct Chosen {
    Workspace workspace;
    Selected selected;
};
Result<Chosen> openAndSelect(const Options& options);

} // namespace daybook::cli
