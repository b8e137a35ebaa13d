#pragma once

#include "compile/manifest.h"

namespace daybook::design {

struct SearchQuery {
    std::string text;
    bool matchCase = false;
    bool wholeWord = false;
    bool regex = false;
};

struct SearchHit {
    std::string file;
    Span span;
    std::string excerpt; ///< The line, or the part of a long one around the match.
};

inline constexpr std::size_t maxSearchHits = 2000;

/// The first match on each line of the project's files, unsaved text included, up to `maxSearchHits`.
Result<std::vector<SearchHit>> searchProject(const LoadOptions& options, const SearchQuery& query,
                                             std::stop_token stop = {});

/// Where what was typed is in a name, best first.
enum class Match { Whole, Start, WordStart, Inside, Scattered, None };

Match matchOf(std::string_view typed, std::string_view name);

} // namespace daybook::design
