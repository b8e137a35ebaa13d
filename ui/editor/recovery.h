#pragma once

#include "base/result.h"

#include <filesystem>

/// Copies of unsaved text, kept in the user's data folder against a crash. These functions block.
namespace daybook {

struct UnsavedText {
    std::string file;
    std::string text;
    std::string savedDigest; ///< Of the text that it was edited from.
};

Result<> keepUnsaved(const std::filesystem::path& projectDir, const UnsavedText& unsaved);
Result<> forgetUnsaved(const std::filesystem::path& projectDir, const std::string& file);
std::vector<UnsavedText> recoverUnsaved(const std::filesystem::path& projectDir);

} // namespace daybook
