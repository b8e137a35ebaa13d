#include "design/editing/setting_fields.h"

#include "base/text.h"
#include "base/time_zone.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook::design {
namespace {

/// Items are SQL, whose own commas lie in brackets or quotes.
std::vector<Yaml> listItems(std::string_view text) {
    std::vector<Yaml> items;
    std::size_t start = 0;
    const auto take = [&](std::size_t end) {
        if (const auto item = trim(text.substr(start, end - start)); !item.empty())
            items.push_back(Yaml::ofText(std::string(item)));
        start = end + 1;
    };
    int depth = 0;
    for (const sql::Token& token : sql::codeTokens(text, sql::Flavour::Postgres)) {
        depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
        if (depth == 0 && token.is(','))
            take(token.offset);
    }
    take(text.size());
    return items;
}

} // namespace

std::span<const SettingField> settingFields() {
    using enum SettingField::Kind;
    using enum SettingField::Group;
    static const std::vector<std::string_view> grains{"hour", "day", "month", "year"};
    static const std::vector<std::string_view> flags{"true", "false"};
    static const std::vector<SettingField> fields{
        {"materialized",
         Build,
         Choice,
         "view",
         "What is built in the warehouse.",
         {"view", "table", "incremental", "ephemeral"}},
        {"incremental_strategy",
         Build,
         Choice,
         "",
         "How new rows get into the table.",
         {"microbatch", "insert_overwrite", "merge", "delete+insert", "append"}},
        {"unique_key", Build, List, "", "The columns that tell one row from another."},
        {"on_schema_change",
         Build,
         Choice,
         "ignore",
         "What happens when the model's columns are not the table's.",
         {"ignore", "fail", "append_new_columns", "sync_all_columns"}},
        {"event_time", Batches, Column, "",
         "The column that dates a row. Microbatch models that read this one filter on it."},
        {"batch_size", Batches, Choice, "", "How much time one batch covers.", grains},
        {"begin", Batches, Text, "", "The first batch, as a date such as 2024-10-01."},
        {"lookback", Batches, Number, "1", "How many earlier batches a scheduled run builds again."},
        {"partition_by.field", Partitions, Column, "", "The column that the table is partitioned on."},
        {"partition_by.data_type",
         Partitions,
         Choice,
         "date",
         "That column's type.",
         {"date", "timestamp", "datetime", "int64"}},
        {"partition_by.granularity", Partitions, Choice, "day", "How much time one partition covers.",
         grains},
        {"partition_by.copy_partitions", Partitions, Flag, "false",
         "Replace partitions by copying them, with no DML.", flags},
        {"partitions", Partitions, List, "",
         "SQL for each partition to replace. With none, those that the new rows fall in."},
        {"meta.daybook_time_zone", Daybook, Text, "UTC",
         "The zone whose days the model uses, such as Asia/Tokyo."},
        {"meta.daybook_replace_by",
         Daybook,
         Choice,
         "",
         "Whether a batch replaces its window, or merges by key.",
         {"window", "key"}},
        {"meta.daybook_merge_batches",
         Daybook,
         Number,
         "auto",
         "The most batches that one query may cover.",
         {"auto", "never"}},
        {"meta.daybook_allow_delete", Daybook, Flag, "false",
         "Consent to deletions that would otherwise hold a batch.", flags},
        {"meta.daybook_checksum", Daybook, Flag, "false",
         "Hash the inputs, to find rows that changed in place.", flags},
        {"meta.daybook_index", Daybook, Flag, "true",
         "Index the table, to find a batch without reading the rest.", flags},
        {"meta.daybook_start_var", Daybook, Var, "", "The var that takes the first day."},
        {"meta.daybook_last_var", Daybook, Var, "", "The var that takes the last day, inclusive."},
        {"meta.daybook_end_var", Daybook, Var, "", "The var that takes the end, exclusive."},
        {"meta.daybook_var_format", Daybook, Text, "", "How those vars are written, for strftime."},
    };
    return fields;
}

const SettingField* findSettingField(std::string_view name) {
    for (const SettingField& field : settingFields())
        if (field.key == name || field.name() == name)
            return &field;
    return nullptr;
}

std::vector<SuggestedSetting> suggestedSettings(std::string_view message) {
    const std::string text = toLower(message);
    const auto says = [&](const std::string& words) { return text.find(words) != std::string::npos; };
    std::vector<SuggestedSetting> suggested;
    for (const SettingField& field : settingFields()) {
        if (!says(fmt::format("set {} ", field.name())) && !says(fmt::format("set {}:", field.name())) &&
            !says(fmt::format("set {},", field.name())))
            continue;
        std::vector<std::string_view> quoted = field.choices;
        std::erase_if(quoted, [&](std::string_view choice) { return !says(fmt::format("'{}'", choice)); });
        const bool single =
            quoted.size() == 1 && says(fmt::format("set {} to '{}'", field.name(), quoted[0]));
        suggested.push_back({&field, single ? quoted[0] : ""});
    }
    return suggested;
}

bool suggestsRebuild(std::string_view message) {
    return toLower(message).find("run with --full-refresh") != std::string::npos;
}

std::string formText(const Yaml& value) {
    if (const auto flag = value.boolean())
        return *flag ? "true" : "false";
    return value.isList() ? joinMapped(value.items(), ", ", formText) : value.isNull() ? "" : toText(value);
}

Result<Yaml> parseFormText(const SettingField& field, std::string_view text) {
    text = trim(text);
    if (text.empty())
        return Yaml();
    if (field.kind == SettingField::Kind::Flag)
        return Yaml::ofBool(text == "true");
    if (field.kind == SettingField::Kind::List) {
        auto items = listItems(text);
        return items.size() == 1 && field.key == "unique_key" ? items.front()
                                                              : Yaml::ofList(std::move(items));
    }
    if (field.kind == SettingField::Kind::Number && std::ranges::count(field.choices, text) == 0) {
        if (parseInteger(text).value_or(-1) < 0)
            return fail(fmt::format("{} takes a whole number, not '{}'", field.name(), text));
        return Yaml{.kind = YamlKind::Integer, .text = std::to_string(*parseInteger(text))};
    }
    if (field.key == "begin" && !parseTime(text))
        return fail(fmt::format("begin takes a date such as 2024-10-01, not '{}'", text));
    if (field.name() == "daybook_time_zone")
        TRY(TimeZone::named(text));
    return Yaml::ofText(std::string(text));
}

} // namespace daybook::design
