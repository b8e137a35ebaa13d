#pragma once

#include "base/result.h"

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace daybook {

inline constexpr std::int64_t maxSourceFileBytes = 32 << 20;

/// A UTF-8 file's text, less any byte order mark. A NUL is refused. Line endings stay as they are.
Result<std::string> readTextFile(const std::filesystem::path& path,
                                 std::int64_t maxBytes = maxSourceFileBytes);

/// Replaces the file in one step, so that a crash leaves the old bytes or the new.
Result<> writeFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace daybook
