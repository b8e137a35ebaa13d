#pragma once

#include "base/result.h"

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

    /// The first of the keys that has a value: dbt allows several names for some.
    std::string value(std::initializer_list<std::string_view> names, std::string_view fallback = {}) const;
    /// A key that names a file, relative to the project or to `~`. Empty if it is absent.
    std::filesystem::path path(std::string_view key) const;
};

/// An error in the target's profile.
tl::unexpected<Diagnostic> targetError(const Target& target, std::string message, std::string hint);

} // namespace daybook
