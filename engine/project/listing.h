#pragma once

#include "project/source_file.h"

namespace daybook {

/// The files under each package's paths, saved or not, less hidden ones and those that .dbtignore names.
std::vector<FileLocation> listSourceFiles(const ProjectFolder& folder, std::span<const Package> packages);

} // namespace daybook
