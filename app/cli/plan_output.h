#pragma once

#include "json.h"
#include "plan/plan.h"

namespace daybook::cli {

/// The plan as SQL, with its notes as comments.
std::string planText(const Plan& plan);
Json planJson(const Plan& plan);

std::string_view purposeName(Purpose purpose);

/// The statement, ended by a semicolon that no comment swallows.
std::string statementText(std::string_view sql);

/// `3 batches: 2024-10-06..2024-10-08`, or for one, its id.
std::string batchesText(const BatchSet& batches, const Timeline& timeline);

} // namespace daybook::cli
