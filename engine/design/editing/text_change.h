#pragma once

#include "compile/manifest.h"

namespace daybook::design {

/// A file's new text, and the text that it was made from. A file that does not exist has none.
struct FileChange {
    std::string file; ///< Relative to the project.
    std::string before;
    std::optional<std::string> after; ///< Nullopt to remove the file.
};

/// Works out a change from the project's text as it is when called.
using Edit = std::function<Result<FileChange>(const LoadOptions&)>;

Result<FileChange> changeFile(const LoadOptions& options, const std::string& file,
                              const std::function<Result<std::string>(std::string)>& change);

/// Bytes to replace, and what with.
struct Splice {
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;
    bool operator==(const Splice&) const = default;
};

/// The one splice that turns `before` into `after`. It splits no character and no CRLF.
Splice smallestSplice(std::string_view before, std::string_view after);

/// The unsaved text if there is any, else the file's; empty if there is no such file.
Result<std::string> currentText(const LoadOptions& options, const std::string& file);

} // namespace daybook::design
