#pragma once

#include "compile/context/node_context.h"
#include "compile/parse/setting_reader.h"

namespace daybook {

/// The typed form of the reader's node's settings. A wrong one is left in `reader.error`.
Config readConfig(SettingReader& reader);

/// For a microbatch model, or an insert_overwrite one that is partitioned by time.
std::optional<Batching> readBatching(SettingReader& reader, const Config& config);

/// What it is that Daybook does not run, or empty.
std::string unsupportedPart(SettingReader& reader, const Config& config, Scope scope);

} // namespace daybook
