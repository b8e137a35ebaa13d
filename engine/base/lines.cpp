#include "base/lines.h"

#include <algorithm>

namespace daybook {

std::string_view lineEnding(std::string_view text) {
    return text.substr(lineEnd(text, 0)).starts_with("\r\n") ? "\r\n" : "\n";
}

std::size_t lineStart(std::string_view text, std::size_t offset) {
    return text.substr(0, offset).rfind('\n') + 1;
}

std::size_t lineEnd(std::string_view text, std::size_t offset) {
    return std::min(text.find_first_of("\r\n", offset), text.size());
}

Span spanAt(std::string_view text, std::size_t offset, std::size_t length) {
    return {static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')) + 1,
            static_cast<int>(offset - lineStart(text, offset)) + 1, static_cast<int>(length)};
}

} // namespace daybook
