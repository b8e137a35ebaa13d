#pragma once

#include "base/result.h"

#include <functional>
#include <span>
#include <string_view>

namespace daybook {

/// Told of a row's cells, and of the line on which it starts. An error ends the reading.
using CsvRowHandler = std::function<Result<>(std::span<const std::string> cells, int line)>;

/// Reads CSV as spreadsheets write it. Empty lines are passed over, and cells are not trimmed.
Result<> readCsv(std::string_view text, char delimiter, const std::string& file, const CsvRowHandler& onRow);

} // namespace daybook
