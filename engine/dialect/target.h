#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace daybook {

/// One output of a profile, with its templates rendered.
struct Target {
    std::string name;
    std::string type;
    /// Every key as text. A nested key is `outer.inner`; booleans are `true` and `false`.
    std::map<std::string, std::string, std::less<>> keys;
    std::filesystem::path projectDir;
    std::string file; ///< The profiles.yml, for messages.
};

} // namespace daybook
