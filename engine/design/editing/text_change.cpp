#include "design/editing/text_change.h"

#include "base/files.h"
#include "base/text.h"

#include <algorithm>

namespace daybook::design {
namespace {

bool splitsCharacter(std::string_view text, std::size_t offset) {
    if (offset == 0 || offset >= text.size())
        return false;
    return continuesCharacter(text[offset]) || text.substr(offset - 1, 2) == "\r\n";
}

} // namespace

Splice smallestSplice(std::string_view before, std::string_view after) {
    std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
    while (splitsCharacter(before, head) || splitsCharacter(after, head))
        --head;
    const std::size_t room = std::min(before.size(), after.size()) - head;
    std::size_t tail = 0;
    while (tail < room && before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
        ++tail;
    while (splitsCharacter(before, before.size() - tail) || splitsCharacter(after, after.size() - tail))
        --tail;
    return {head, before.size() - head - tail, std::string(after.substr(head, after.size() - head - tail))};
}

Result<std::string> currentText(const LoadOptions& options, const std::string& file) {
    if (const auto buffer = options.buffers.find(file); buffer != options.buffers.end())
        return buffer->second;
    std::error_code ignored;
    const auto path = options.projectDir / file;
    return std::filesystem::exists(path, ignored) ? readTextFile(path) : std::string();
}

Result<FileChange> changeFile(const LoadOptions& options, const std::string& file,
                              const std::function<Result<std::string>(std::string)>& change) {
    TRY_ASSIGN(std::string before, currentText(options, file));
    TRY_ASSIGN(std::string after, change(before));
    return FileChange{file, std::move(before), std::move(after)};
}

} // namespace daybook::design
