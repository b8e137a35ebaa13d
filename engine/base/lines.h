#pragma once

#include "base/result.h"

#include <string_view>

/// The lines of a text. Offsets are bytes.
namespace daybook {

/// As its first line ends: `\r\n`, or else `\n`.
std::string_view lineEnding(std::string_view text);
std::size_t lineStart(std::string_view text, std::size_t offset);
/// Before the line's ending.
std::size_t lineEnd(std::string_view text, std::size_t offset);
Span spanAt(std::string_view text, std::size_t offset, std::size_t length = 0);

} // namespace daybook
