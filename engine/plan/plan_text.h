#pragma once

#include "plan/plan.h"

namespace daybook {

/// What a comment in a plan's text is.
enum class Remark { Job, Batches, Note, Warning, Error };

/// Gives a comment's lines as they are to be shown, such as in colour.
using RemarkStyle = std::function<std::string(const std::string& lines, Remark remark)>;

/// The plan as SQL, with its notes as comments and its secrets masked.
std::string planText(const Plan& plan, const RemarkStyle& style = {});

/// The statement, ended by a semicolon that no comment swallows, and a line break.
std::string statementText(std::string_view sql);

/// Each line of the text after the margin, and ended by a line break. Secrets are masked first, since one of
/// several lines would not be found afterwards.
std::string indented(std::string_view text, std::string_view margin);

/// `stage`, `write` and so on.
std::string_view purposeName(Purpose purpose);

} // namespace daybook
