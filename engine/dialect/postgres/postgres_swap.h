#pragma once

#include <string>
#include <string_view>

namespace daybook {

/// The body of a DO block that puts the relation `built` in the place of `live`, which may be absent, and
/// keeps the grants and views on `live`. The arguments are SQL: two names as text, the bare name to be taken,
/// and an array of the names of relations that may be lost.
std::string postgresSwapBlock(std::string_view live, std::string_view built, std::string_view newName,
                              std::string_view expendable);

} // namespace daybook
