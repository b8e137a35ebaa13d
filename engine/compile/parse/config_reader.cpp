#include "compile/parse/config_reader.h"

#include "base/text.h"
#include "jinja/json.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

std::vector<Hook> readHooks(SettingReader& reader, std::string_view key) {
    std::vector<Hook> hooks;
    for (Yaml hook : reader[key].items()) {
        // `after_commit` and the like give a hook as JSON.
        if (trim(hook.text).starts_with("{\""))
            hook = jinja::fromJson(hook.text).and_then(toYaml).value_or(hook);
        const Yaml& sql = hook.isMap() ? hook["sql"] : hook;
        if (sql.isScalar())
            hooks.push_back({sql.text, booleanIn(hook["transaction"]).value_or(true)});
        else if (!hook.isNull())
            reader.wrong(key, "SQL, a map with `sql`, or a list of those");
    }
    return hooks;
}

std::optional<Partitioning> readPartitioning(SettingReader& reader) {
    const Yaml& written = reader["partition_by"];
    if (!written.isMap())
        return std::nullopt;
    const auto lowered = [&](std::string_view key, const char* usual) {
        return written[key].isNull() ? usual : toLower(written[key].text);
    };
    const auto grain = parseGrain(lowered("granularity", "day"));
    Partitioning partitioning{.field = written["field"].text,
                              .dataType = lowered("data_type", "date"),
                              .grain = grain.value_or(Grain::Day),
                              .byIngestionTime =
                                  booleanIn(written["time_ingestion_partitioning"]).value_or(false),
                              .copyPartitions = booleanIn(written["copy_partitions"]).value_or(false)};
    const Yaml& range = written["range"];
    if (range.isMap())
        partitioning.range = {range["start"].integer().value_or(0), range["end"].integer().value_or(0),
                              range["interval"].integer().value_or(1)};

    static constexpr std::array types = {"date", "timestamp", "datetime", "int64"};
    const char* example =
        "Write partition_by={'field': 'created_at', 'data_type': 'date', 'granularity': 'day'}.";
    if (partitioning.field.empty())
        reader.refuse("partition_by", "partition_by has no field", example);
    else if (!grain)
        reader.refuse("partition_by", "partition_by's granularity must be hour, day, month or year", example);
    else if (std::ranges::find(types, partitioning.dataType) == types.end())
        reader.refuse("partition_by", "partition_by's data_type must be date, timestamp, datetime or int64",
                      example);
    return partitioning;
}

std::vector<Index> readIndexes(SettingReader& reader) {
    std::vector<Index> indexes;
    const Yaml& written = reader["indexes"];
    for (const Yaml& index : written.items())
        indexes.push_back(
            {textsOf(index["columns"]), booleanIn(index["unique"]).value_or(false), index["type"].text});
    if ((!written.isList() && !written.isNull()) ||
        std::ranges::any_of(indexes, [](const Index& index) { return index.columns.empty(); }))
        reader.wrong("indexes", "a list of maps that each have `columns`",
                     "Write indexes=[{'columns': ['id']}].");
    return indexes;
}

TableOptions readTableOptions(SettingReader& reader) {
    return {.partitioning = readPartitioning(reader),
            .clusterBy = reader.texts("cluster_by"),
            .indexes = readIndexes(reader),
            .requirePartitionFilter = reader.boolean("require_partition_filter").value_or(false),
            .partitionExpirationDays = reader.wholeNumber("partition_expiration_days", 0),
            .hoursToExpiration = reader.wholeNumber("hours_to_expiration", 0),
            .transient = reader.boolean("transient"),
            .unlogged = reader.boolean("unlogged").value_or(false)};
}

TestConfig readTestConfig(SettingReader& reader) {
    TestConfig test{.warnOnly = reader.choice("severity", {"error", "warn"}) == 1,
                    .limit = reader.wholeNumber("limit", 0),
                    .storeFailures = reader.boolean("store_failures").value_or(false)};
    if (const auto kind = reader.choice("store_failures_as", {"ephemeral", "table", "view"}))
        test.storeFailures = *kind != 0;
    for (const auto& [key, field] :
         {std::pair("fail_calc", &test.failCalc), {"warn_if", &test.warnIf}, {"error_if", &test.errorIf}}) {
        if (std::string text = reader.text(key); !text.empty())
            *field = std::move(text);
    }
    return test;
}

void readIncremental(SettingReader& reader, Config& config) {
    config.strategy = reader.text("incremental_strategy");
    if (config.strategy == "default")
        config.strategy.clear();
    config.uniqueKey = reader.texts("unique_key");
    config.incrementalPredicates =
        reader.texts(reader["predicates"].isNull() ? "incremental_predicates" : "predicates");
    config.mergeUpdateColumns = reader.texts("merge_update_columns");
    config.mergeExcludeColumns = reader.texts("merge_exclude_columns");
    if (!config.mergeUpdateColumns.empty() && !config.mergeExcludeColumns.empty())
        reader.refuse("merge_exclude_columns", "merge_update_columns and merge_exclude_columns are both set",
                      "Keep one of them.");
    if (auto partitions = reader.texts("partitions"); !partitions.empty())
        config.partitions = std::move(partitions);
    config.onSchemaChange = static_cast<OnSchemaChange>(
        reader.choice("on_schema_change", {"ignore", "fail", "append_new_columns", "sync_all_columns"})
            .value_or(0));
    config.batching = readBatching(reader, config);
}

void checkDaybookKeys(SettingReader& reader) {
    static constexpr std::array known = {"daybook_time_zone", "daybook_allow_delete",  "daybook_replace_by",
                                         "daybook_checksum",  "daybook_merge_batches", "daybook_start_var",
                                         "daybook_last_var",  "daybook_end_var",       "daybook_var_format",
                                         "daybook_index"};
    for (const Setting& setting : reader.node().settings.all()) {
        if (setting.key.starts_with("daybook_"))
            reader.refuse(setting.key, setting.key + " belongs under meta",
                          fmt::format("Write meta={{'{}': ...}}.", setting.key));
        if (setting.key.starts_with("meta.daybook_") &&
            std::ranges::find(known, setting.key.substr(5)) == known.end())
            reader.refuse(setting.key, "Daybook has no setting " + setting.key.substr(5),
                          "Its settings are " + join(known, ", ") + ".");
    }
}

void readBuild(SettingReader& reader, Config& config) {
    checkDaybookKeys(reader);
    config.fullRefresh = reader.boolean("full_refresh");
    config.sqlHeader = reader.text("sql_header");
    config.preHooks = readHooks(reader, "pre_hook");
    config.postHooks = readHooks(reader, "post_hook");
    if (!reader["grants"].isMap() && !reader["grants"].isNull())
        reader.wrong("grants", "a map of privileges", "Write grants={'select': ['reporter']}.");
    for (const YamlEntry& grant : reader["grants"].entries())
        config.grants[grant.key] = textsOf(grant.value);
    config.table = readTableOptions(reader);
    config.allowDelete = reader.boolean("meta.daybook_allow_delete").value_or(false);
    if (config.materialized == "incremental")
        readIncremental(reader, config);
}

bool definesMaterialization(Scope scope, std::string_view package, const std::string& name) {
    return std::ranges::any_of(scope.setup.adapterNames, [&](const std::string& adapter) {
        return scope.macros.find(package, fmt::format("materialization_{}_{}", name, adapter)) != nullptr;
    });
}

/// Built without these, a table would be more exposed than dbt's, or kept somewhere else.
std::string unsupportedProtection(const SettingReader& reader, sql::Flavour flavour) {
    using enum sql::Flavour;
    for (const auto& [where, key] : {std::pair(Snowflake, "secure"),
                                     {Snowflake, "row_access_policy"},
                                     {Snowflake, "table_format"},
                                     {Snowflake, "catalog_name"},
                                     {BigQuery, "catalog_name"},
                                     {BigQuery, "kms_key_name"},
                                     {BigQuery, "grant_access_to"}}) {
        if (where == flavour && !reader[key].isNull() &&
            booleanIn(reader[key]).value_or(reader[key].text != "default"))
            return fmt::format("a model with the config {}", key);
    }
    const auto isTagged = [](const Yaml& column) { return !column["policy_tags"].items().empty(); };
    const bool appliesTags =
        flavour == BigQuery && booleanIn(reader["persist_docs"]["columns"]).value_or(false);
    return appliesTags && std::ranges::any_of(reader.node().properties["columns"].items(), isTagged)
               ? "a model with policy tags"
               : "";
}

std::string unsupportedModelPart(SettingReader& reader, const Config& config, Scope scope) {
    static constexpr std::array ours = {"view", "table", "incremental", "ephemeral"};
    static constexpr std::array dbts = {"materialized_view", "dynamic_table", "streaming_table"};
    static constexpr std::array strategies = {"",           "append",          "merge", "delete+insert",
                                              "microbatch", "insert_overwrite"};
    const std::string& name = config.materialized;
    if (std::ranges::find(ours, name) == ours.end()) {
        const auto defines = [&](const auto& package) {
            return std::ranges::any_of(package.second.macros, [&](const auto& macro) {
                return macro.first.starts_with("materialization_" + name + "_");
            });
        };
        if (std::ranges::find(dbts, name) == dbts.end() &&
            std::ranges::none_of(scope.macros.packages(), defines))
            reader.wrong("materialized",
                         "view, table, incremental, ephemeral, or a materialization that a package defines");
        return fmt::format("a model with the materialization '{}'", name);
    }
    const std::string strategyMacro = fmt::format("get_incremental_{}_sql", config.strategy);
    const bool ownsStrategy =
        !config.strategy.empty() && scope.macros.find(scope.setup.root().name, strategyMacro);
    if (ownsStrategy || std::ranges::find(strategies, config.strategy) == strategies.end()) {
        if (!ownsStrategy && !scope.macros.find(reader.node().package, strategyMacro))
            reader.wrong("incremental_strategy",
                         "append, merge, delete+insert, microbatch or insert_overwrite");
        return fmt::format("a model with the custom strategy '{}'", config.strategy);
    }
    if (name != "ephemeral" && booleanIn(reader["contract"]["enforced"]).value_or(false))
        return "a model with an enforced contract";
    return name == "ephemeral" ? "" : unsupportedProtection(reader, scope.setup.flavour);
}

} // namespace

Config readConfig(SettingReader& reader) {
    const NodeKind kind = reader.node().kind;
    Config config{.materialized = kind == NodeKind::Model ? reader.text("materialized")
                                                          : std::string(resourceTypeName(kind)),
                  .eventTime = reader.text("event_time"),
                  .loadedAtField = reader.text("loaded_at_field")};
    if (config.materialized.empty())
        config.materialized = "view";
    for (std::string& tag : reader.texts("tags")) {
        if (std::ranges::find(config.tags, tag) == config.tags.end())
            config.tags.push_back(std::move(tag));
    }
    if (!reader["meta"].isMap() && !reader["meta"].isNull())
        reader.wrong("meta", "a map");
    if (kind == NodeKind::Model || kind == NodeKind::Seed)
        readBuild(reader, config);
    if (kind == NodeKind::Test)
        config.test = readTestConfig(reader);
    return config;
}

std::string unsupportedPart(SettingReader& reader, const Config& config, Scope scope) {
    const Node& node = reader.node();
    if (node.kind == NodeKind::Snapshot)
        return "a snapshot";
    if (node.kind == NodeKind::UnitTest)
        return "a unit test";
    if (node.isPython())
        return "a Python model";
    if (node.kind != NodeKind::Model && node.kind != NodeKind::Seed)
        return {};
    if (definesMaterialization(scope, scope.setup.root().name, config.materialized))
        return fmt::format("a {} with the project's own materialization '{}'", resourceTypeName(node.kind),
                           config.materialized);
    return node.kind == NodeKind::Model ? unsupportedModelPart(reader, config, scope) : "";
}

} // namespace daybook
