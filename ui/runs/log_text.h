#pragma once

#include "history/records.h"

#include <QString>

namespace daybook {

/// Each statement as it was sent, under a comment on how it fared.
QString statementsText(std::span<const StatementRecord> statements);

/// The whole run as SQL with comments, to copy or save.
QString logText(const RunLog& log, std::span<const StatementRecord> statements);

} // namespace daybook
