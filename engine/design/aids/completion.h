#pragma once

#include "workspace/workspace.h"

namespace daybook::design {

struct Completion {
    enum class Kind { Model, Source, Var, Macro, Setting, Value, Column };

    Kind kind = Kind::Value;
    std::string name;
    std::string detail;
    std::string insert; ///< What replaces the typed bytes.
};

struct Completions {
    std::size_t from = 0;          ///< Where the typed bytes start. They end at the cursor.
    std::vector<Completion> items; ///< Best first.
};

/// What could stand at the cursor of a file's text. It never asks the warehouse.
Completions complete(const Workspace& workspace, const std::string& file, std::string_view text,
                     std::size_t cursor);

} // namespace daybook::design
