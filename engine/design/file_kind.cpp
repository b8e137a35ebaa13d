#include "design/file_kind.h"

#include "base/text.h"

#include <map>

namespace daybook::design {

FileKind kindOfFile(std::string_view file) {
    using enum FileKind;
    static const std::map<std::string, FileKind> kinds{{".sql", Sql},   {".jinja", Sql}, {".yml", Yaml},
                                                       {".yaml", Yaml}, {".csv", Csv},   {".md", Text},
                                                       {".py", Text}};
    const auto found = kinds.find(toLower(file.substr(std::min(file.rfind('.'), file.size()))));
    return found == kinds.end() ? Other : found->second;
}

} // namespace daybook::design
