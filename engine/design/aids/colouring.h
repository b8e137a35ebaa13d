#pragma once

#include "sql/flavour.h"

#include <cstdint>
#include <string>
#include <vector>

namespace daybook::design {

enum class Ink : std::uint8_t {
    Plain,
    Keyword,
    Function,
    String,
    Number,
    Comment,
    Punctuation,
    JinjaMark, ///< Delimiters and the language's own words.
    JinjaName,
    JinjaPunctuation,
};

bool isSqlKeyword(std::string_view word);

/// The text with a space for each byte of Jinja.
std::string withoutJinja(std::string_view source);

/// The ink of each byte of plain SQL.
std::vector<Ink> colourSql(std::string_view sql, sql::Flavour flavour);

/// The ink of each byte of SQL with Jinja. A line break is Plain only outside every tag, quote and comment.
/// What stands inside a tag or a Jinja comment has no bearing on the SQL around it.
std::vector<Ink> colourTemplate(std::string_view source, sql::Flavour flavour);

} // namespace daybook::design
