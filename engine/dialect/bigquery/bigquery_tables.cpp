#include "dialect/bigquery/bigquery_tables.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {
namespace {

std::string partitionExpression(const Partitioning& by) {
    if (by.range)
        return fmt::format("range_bucket({}, generate_array({}, {}, {}))", by.field, by.range->start,
                           by.range->end, by.range->interval);
    if (by.byIngestionTime)
        return fmt::format("timestamp_trunc(_PARTITIONTIME, {})", grainName(by.grain));
    if (by.dataType == "date" && by.grain == Grain::Day)
        return by.field;
    return fmt::format("{}_trunc({}, {})", by.dataType, by.field, grainName(by.grain));
}

} // namespace

std::string bigQueryTableClauses(const TableOptions& options) {
    std::string clauses;
    if (options.partitioning)
        clauses += "\npartition by " + partitionExpression(*options.partitioning);
    if (!options.clusterBy.empty())
        clauses += "\ncluster by " + join(options.clusterBy, ", ");
    std::vector<std::string> settings;
    if (options.hoursToExpiration)
        settings.push_back(
            fmt::format("expiration_timestamp = timestamp_add(current_timestamp(), interval {} hour)",
                        *options.hoursToExpiration));
    if (options.partitioning && options.partitionExpirationDays)
        settings.push_back(fmt::format("partition_expiration_days = {}", *options.partitionExpirationDays));
    if (options.partitioning && options.requirePartitionFilter)
        settings.emplace_back("require_partition_filter = true");
    return settings.empty() ? clauses : fmt::format("{}\noptions({})", clauses, join(settings, ", "));
}

TableOptions bigQueryStageOptions(const TableOptions& table) {
    TableOptions stage{
        .partitioning = table.partitioning, .clusterBy = table.clusterBy, .hoursToExpiration = 12};
    if (stage.partitioning && stage.partitioning->byIngestionTime) // a query cannot make such a table
        stage.partitioning.reset();
    return stage;
}

std::optional<std::pair<Grain, WallTime>> parsePartitionId(std::string_view id) {
    constexpr std::string_view yearStart = "0000010100";
    if (id.size() < 4 || id.size() > yearStart.size() || id.size() % 2 != 0)
        return std::nullopt;
    const std::string full = std::string(id).append(yearStart.substr(id.size()));
    const auto time = parseTime(
        fmt::format("{}-{}-{} {}", full.substr(0, 4), full.substr(4, 2), full.substr(6, 2), full.substr(8)));
    if (!time)
        return std::nullopt;
    return std::pair(static_cast<Grain>((yearStart.size() - id.size()) / 2), time->wall);
}

} // namespace daybook
