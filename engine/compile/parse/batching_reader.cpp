#include "base/text.h"
#include "compile/parse/config_reader.h"

#include <fmt/format.h>

namespace daybook {
namespace {

TimeZone readZone(SettingReader& reader) {
    const std::string name = reader.text("meta.daybook_time_zone");
    if (name.empty())
        return {};
    auto zone = TimeZone::named(name);
    if (!zone)
        reader.refuse("meta.daybook_time_zone", "daybook_time_zone: " + zone.error().message,
                      zone.error().hint);
    return zone.value_or(TimeZone());
}

std::optional<Instant> readBegin(SettingReader& reader, const TimeZone& zone) {
    if (reader["begin"].isNull())
        return std::nullopt;
    const auto written = parseTime(trim(reader["begin"].text));
    if (written)
        return zone.instant(*written);
    reader.wrong("begin", "a date or a time", "Write begin='2024-10-01' or begin='2024-10-01 06:00:00'.");
    return std::nullopt;
}

std::optional<std::int64_t> readMergeLimit(SettingReader& reader) {
    const Yaml& written = reader["meta.daybook_merge_batches"];
    const auto count = parseInteger(written.text);
    if (written.text == "never")
        return 1;
    if (count && *count >= 1)
        return count;
    if (!written.isNull() && written.text != "auto")
        reader.wrong("meta.daybook_merge_batches", "auto, never, or a number of batches");
    return std::nullopt;
}

std::optional<RangeVars> readRangeVars(SettingReader& reader) {
    RangeVars vars{reader.text("meta.daybook_start_var"), reader.text("meta.daybook_last_var"),
                   reader.text("meta.daybook_end_var"), reader.text("meta.daybook_var_format")};
    if (!vars.start.empty())
        return vars;
    if (!vars.last.empty() || !vars.end.empty())
        reader.refuse(vars.last.empty() ? "meta.daybook_end_var" : "meta.daybook_last_var",
                      "a range's vars need daybook_start_var too", "Name the var that takes the first day.");
    return std::nullopt;
}

void requireMicrobatchKeys(SettingReader& reader) {
    std::vector<std::string_view> missing;
    std::vector<std::string_view> examples;
    for (const auto& [key, example] : {std::pair("event_time", "event_time='created_at'"),
                                       {"begin", "begin='2024-10-01'"},
                                       {"batch_size", "batch_size='day'"}}) {
        if (reader[key].isNull() || (reader[key].isScalar() && reader[key].text.empty())) {
            missing.emplace_back(key);
            examples.emplace_back(example);
        }
    }
    if (!missing.empty())
        reader.refuse("incremental_strategy", "a microbatch model needs " + join(missing, " and "),
                      fmt::format("Add to its config, for example: {}.", join(examples, ", ")));
}

} // namespace

std::optional<Batching> readBatching(SettingReader& reader, const Config& config) {
    const std::optional<Partitioning>& partitioning = config.table.partitioning;
    Batching batching;
    if (config.strategy == "microbatch") {
        requireMicrobatchKeys(reader);
        batching.eventTime = config.eventTime;
        batching.timeline.grain =
            static_cast<Grain>(reader.choice("batch_size", {"hour", "day", "month", "year"}).value_or(0));
        batching.lookback = reader.wholeNumber("lookback", 0).value_or(1);
        batching.concurrent = reader.boolean("concurrent_batches");
    } else if (config.strategy == "insert_overwrite" && partitioning && partitioning->dataType != "int64") {
        batching.eventTime = partitioning->field;
        batching.timeline.grain = partitioning->grain;
    } else {
        return std::nullopt;
    }
    batching.timeline.zone = readZone(reader);
    batching.begin = readBegin(reader, batching.timeline.zone);
    if (const auto way = reader.choice("meta.daybook_replace_by", {"window", "key"}))
        batching.replaceBy = *way == 0 ? ReplaceBy::Window : ReplaceBy::Key;
    batching.checksum = reader.boolean("meta.daybook_checksum").value_or(false);
    batching.addsIndex = reader.boolean("meta.daybook_index").value_or(true);
    batching.mergeLimit = readMergeLimit(reader);
    batching.rangeVars = readRangeVars(reader);
    return reader.error ? std::nullopt : std::optional(std::move(batching));
}

} // namespace daybook
