#pragma once

#include "dialect/table_options.h"

namespace daybook {

struct Hook {
    std::string sql; ///< A template: render it with renderTemplate.
    bool transaction = true;
};

enum class ReplaceBy { Default, Window, Key };
enum class OnSchemaChange { Ignore, Fail, AppendNewColumns, SyncAllColumns };

/// The vars through which a model takes its range.
struct RangeVars {
    std::string start;
    std::string last;   ///< Inclusive.
    std::string end;    ///< Exclusive.
    std::string format; ///< For strftime; empty for a date, with the hour where the grain is hours.
};

/// How a model with a calendar is cut up: a microbatch model, or an insert_overwrite one partitioned by time.
struct Batching {
    Timeline timeline;
    std::string eventTime; ///< The partition field, for insert_overwrite.
    std::optional<Instant> begin;
    int lookback = 1;
    std::optional<bool> concurrent;
    ReplaceBy replaceBy = ReplaceBy::Default;
    bool checksum = false;
    bool addsIndex = true; ///< daybook_index
    /// daybook_merge_batches: nullopt for auto, 1 for never.
    std::optional<std::int64_t> mergeLimit;
    std::optional<RangeVars> rangeVars;
};

struct TestConfig {
    bool warnOnly = false;
    std::string failCalc = "count(*)";
    std::string warnIf = "!= 0";
    std::string errorIf = "!= 0";
    std::optional<std::int64_t> limit;
    bool storeFailures = false;
};

/// The configs that Daybook acts on, checked and typed, after precedence.
struct Config {
    std::string materialized;
    std::string strategy; ///< Empty for the warehouse's default.
    std::string eventTime;
    std::string loadedAtField;
    std::vector<std::string> uniqueKey;
    std::vector<std::string> incrementalPredicates;
    std::vector<std::string> mergeUpdateColumns;
    std::vector<std::string> mergeExcludeColumns;
    std::optional<std::vector<std::string>> partitions;
    OnSchemaChange onSchemaChange = OnSchemaChange::Ignore;
    std::optional<bool> fullRefresh;
    std::string sqlHeader;
    std::vector<Hook> preHooks;
    std::vector<Hook> postHooks;
    Grants grants;
    TableOptions table;
    bool allowDelete = false;
    std::optional<Batching> batching;
    TestConfig test;
    std::vector<std::string> tags;
};

} // namespace daybook
