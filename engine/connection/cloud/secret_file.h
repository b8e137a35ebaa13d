#pragma once

#include "base/result.h"

#include <filesystem>

namespace daybook {

/// A path at which this process can read the text for as long as it lives, for a driver that takes a key only
/// from a file. The text is never written to a disk.
Result<std::filesystem::path> secretFile(const std::string& text);

} // namespace daybook
