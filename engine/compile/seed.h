#pragma once

#include "compile/manifest.h"

namespace daybook {

struct SeedColumn {
    std::string sql; ///< The name, quoted or not as quote_columns says.
    std::string name;
    std::string type; ///< From column_types, else inferred as dbt does.
};

struct Seed {
    std::vector<SeedColumn> columns;
    std::int64_t rows = 0;
    /// The rows as `Dialect::addSeedRow` writes them, in pieces that each suit one INSERT.
    std::vector<std::string> values;
    std::optional<std::string> warning; ///< Where the file could be read in two ways.
};

Result<Seed> readSeed(const Manifest& manifest, NodeIndex node);

} // namespace daybook
