#include "base/text.h"
#include "planner/overwrite/overwrite_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace daybook {
namespace {

/// The first value of each partition.
using RangeStarts = std::set<std::int64_t>;

/// A field of whole numbers, cut as `partition_by.range` says.
class IntegerPartitions {
public:
    explicit IntegerPartitions(const Task& task)
        : m_dialect(task.dialect()), m_field(task.config().table.partitioning->field),
          m_range(task.config().table.partitioning->range.value_or(Partitioning::IntegerRange())) {}

    /// The start of a row's partition. SQL's remainder takes the sign of the number, so it is taken twice.
    std::string startSql() const {
        const auto remainder = [&](const std::string& of) {
            return m_dialect.remainder(of, m_range.interval);
        };
        return fmt::format(
            "{} - {}", m_field,
            remainder(fmt::format("{} + {}", remainder(fmt::format("{} - {}", m_field, m_range.start)),
                                  m_range.interval)));
    }

    std::int64_t startOf(std::int64_t value) const {
        return value - ((value - m_range.start) % m_range.interval + m_range.interval) % m_range.interval;
    }

    /// On the bare column, so that it prunes.
    std::string within(const RangeStarts& starts, std::string_view prefix = {}) const {
        std::vector<std::pair<std::int64_t, std::int64_t>> spans;
        for (const std::int64_t start : starts) {
            if (spans.empty() || spans.back().second != start)
                spans.emplace_back(start, start);
            spans.back().second += m_range.interval;
        }
        return joinMapped(spans, " or ", [&](const auto& span) {
            return fmt::format("{0}{1} >= {2} and {0}{1} < {3}", prefix, m_field, span.first, span.second);
        });
    }

    /// BigQuery keeps all values outside the range in one partition, which cannot be copied in part.
    bool areWhole(const RangeStarts& starts) const {
        return *starts.begin() >= m_range.start && *starts.rbegin() + m_range.interval <= m_range.end;
    }

private:
    const Dialect& m_dialect;
    std::string m_field;
    Partitioning::IntegerRange m_range;
};

Result<RangeStarts> rangeStartsOf(const Task& task, const std::vector<std::string>& values) {
    RangeStarts starts;
    for (const std::string& value : values) {
        const auto number = parseInteger(value);
        if (!number)
            return task.refuse(fmt::format("the partition '{}' is not a whole number", value),
                               "With data_type int64, the field and the partitions config hold integers.");
        starts.insert(IntegerPartitions(task).startOf(*number));
    }
    return starts;
}

void holdIfAny(const Task& task, StepBuilder& builder, std::string countSql, std::string what) {
    if (task.allowDelete())
        return;
    builder.addRefusal(std::move(countSql), std::move(what));
    builder.step.statements.back().holds = true;
}

Result<RangeStarts> stagedRangeStarts(const Task& task, const Session& session, const Relation& stage) {
    TRY_ASSIGN(const auto found, askValues(session, fmt::format("select distinct {} from {}",
                                                                IntegerPartitions(task).startSql(),
                                                                task.dialect().render(stage))));
    std::vector<std::string> values;
    for (const auto& value : found)
        if (value)
            values.push_back(*value);
    return rangeStartsOf(task, values);
}

Part replaceIntegerRanges(const Overwrite& work, const RangeStarts& listed, const Relation& stage) {
    return [=](StepBuilder& builder, const Live* live) -> Result<> {
        const Task& task = work.task;
        const Dialect& dialect = task.dialect();
        const Relation& table = task.node().relation;
        const IntegerPartitions partitions(task);
        if (!live) {
            builder.defer();
            builder.add(Purpose::Write, listed.empty()
                                            ? "-- each range that the stage has rows for is replaced"
                                            : "-- replaces the rows where " + partitions.within(listed));
            return {};
        }
        TRY_ASSIGN(const Shape shape, settleOverwriteShape(work, builder, live, stage));
        TRY_ASSIGN(const RangeStarts filled, stagedRangeStarts(task, live->session, stage));
        const RangeStarts& replaced = listed.empty() ? filled : listed;
        builder.addRefusal(
            fmt::format("select count(*) from {} where case when {} then 0 else 1 end = 1",
                        dialect.render(stage), replaced.empty() ? "1 = 0" : partitions.within(replaced)),
            "whose partition is NULL or is not in the partitions config, so nothing was written");
        if (replaced.empty())
            return {};
        builder.begin();
        RangeStarts emptied;
        std::ranges::set_difference(replaced, filled, std::inserter(emptied, emptied.end()));
        if (!emptied.empty())
            holdIfAny(task, builder,
                      fmt::format("select count(*) from {} where {}", dialect.render(table),
                                  partitions.within(emptied)),
                      "from listed partitions that the model gave no rows for");
        builder.addAlterations(shape.alterations);
        if (work.method == OverwriteMethod::CopyJobs && emptied.empty() && suitsCopyJobs(shape) &&
            partitions.areWhole(filled)) {
            std::vector<std::string> ids;
            std::ranges::transform(filled, std::back_inserter(ids),
                                   [](std::int64_t start) { return std::to_string(start); });
            addPartitionCopies(task, builder, stage, ids);
        } else {
            builder.add(Purpose::Write,
                        dialect.replaceRows(
                            table, stage, shape.inserted,
                            [&](std::string_view prefix) { return partitions.within(replaced, prefix); }),
                        Reading::RowsWritten);
        }
        return {};
    };
}

Part replaceWholeTable(const Overwrite& work, const Relation& stage) {
    return [=](StepBuilder& builder, const Live* live) -> Result<> {
        const Dialect& dialect = work.task.dialect();
        const Relation& table = work.task.node().relation;
        TRY_ASSIGN(const Shape shape, settleOverwriteShape(work, builder, live, stage));
        builder.begin();
        holdIfAny(work.task, builder,
                  fmt::format("select count(*) from {} where not exists (select 1 from {})",
                              dialect.render(table), dialect.render(stage)),
                  "and leave the table empty");
        builder.addAlterations(shape.alterations);
        builder.add(Purpose::Write,
                    dialect.replaceRows(table, stage, shape.inserted, [](auto) { return "true"; }),
                    Reading::RowsWritten);
        return {};
    };
}

} // namespace

Result<Step> overwriteRangesStep(const Overwrite& work, const OverwriteRound& round,
                                 const std::vector<std::string>& listed) {
    const Task& task = work.task;
    const Relation stage = stageFor(task, "stage");
    StepBuilder builder(task, task.node().relation);
    builder.add(Purpose::Cleanup, task.dialect().dropStage(stage));
    Parts parts;
    addOverwriteOpening(parts, work, round);
    parts.push_back(plainly([work, stage](StepBuilder& each) {
        addStaging(work.task, each, work.header, stage, each.selects.front());
    }));
    if (task.config().table.partitioning) {
        TRY_ASSIGN(const RangeStarts starts, rangeStartsOf(task, listed));
        parts.push_back(replaceIntegerRanges(work, starts, stage));
    } else {
        parts.push_back(replaceWholeTable(work, stage));
    }
    addCommit(parts, task, task.config().postHooks, round.request);
    return assemble(std::move(builder), std::move(parts));
}

} // namespace daybook
