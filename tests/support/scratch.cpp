#include "support/scratch.h"

#include "base/files.h"

namespace daybook::test {

std::filesystem::path Scratch::path(std::string_view relative) const {
    const std::filesystem::path root = m_folder.path().toStdString();
    return relative.empty() ? root : root / relative;
}

void Scratch::write(std::string_view relative, std::string_view bytes) const {
    std::filesystem::create_directories(path(relative).parent_path());
    must(writeFile(path(relative), bytes));
}

std::string Scratch::read(std::string_view relative) const {
    return must(readTextFile(path(relative)));
}

} // namespace daybook::test
