#pragma once

#include <string_view>

namespace daybook::design {

/// `Text` is what else the editor lists: Markdown and Python.
enum class FileKind { Sql, Yaml, Csv, Text, Other };

/// By its extension, in any case.
FileKind kindOfFile(std::string_view file);

} // namespace daybook::design
