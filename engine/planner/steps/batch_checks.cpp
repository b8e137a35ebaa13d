#include "planner/steps/batch_checks.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {

std::string BatchChecks::inBatches(const TimeColumn& time, const BatchSet& batches) const {
    const std::string any = joinMapped(batches.ranges(), ")\n    or (", [&](const BatchRange& range) {
        return m_dialect.inWindow(time, m_timeline.window(range), m_timeline.zone);
    });
    return batches.ranges().size() == 1 ? any : "((" + (batches.empty() ? "1 = 0" : any) + "))";
}

std::string BatchChecks::outsideBatches(const TimeColumn& time, const BatchSet& batches) const {
    return fmt::format("case when {} then 0 else 1 end = 1", inBatches(time, batches));
}

std::string BatchChecks::countByBatch(const Dated& table, const std::string& where,
                                      std::vector<std::string> measures) const {
    return m_dialect.countByKey({m_dialect.batchKey(table.time, m_timeline), m_dialect.render(table.relation),
                                 where, std::move(measures)});
}

void BatchChecks::addStagedRows(StepBuilder& builder, const Dated& stage,
                                const std::optional<std::string>& counts) const {
    builder.add(Purpose::Check, counts.value_or(countByBatch(stage)), Reading::StagedRows);
    const bool bounded = builder.step.guard && builder.step.guard->scope == Guard::Scope::Batches;
    builder.addFollowUp(Reading::StraySample,
                        fmt::format("select * from {}\nwhere {}\nlimit 3", m_dialect.render(stage.relation),
                                    bounded ? outsideBatches(stage.time, builder.step.batches)
                                            : m_dialect.batchKey(stage.time, m_timeline) + " is null"));
}

void BatchChecks::addRounding(StepBuilder& builder, const Dated& stage, const Shape& shape) const {
    const Column* staged = findColumn(shape.staged, stage.time.sql);
    const Column* kept = findColumn(shape.table, stage.time.sql);
    if (!staged || !kept || staged->type == kept->type || staged->timeKind != kept->timeKind)
        return;
    const auto stored = m_dialect.asStored(stage.time.sql, *kept);
    if (!stored)
        return;
    const TimeColumn rounded{*stored, stage.time.kind};
    builder.addRefusal(
        fmt::format("select count(*) from {}\nwhere {} <> {}", m_dialect.render(stage.relation),
                    m_dialect.batchKey(rounded, m_timeline), m_dialect.batchKey(stage.time, m_timeline)),
        fmt::format(
            "whose time the table's {} would round into the next batch. Truncate it in the model, or run with --full-refresh",
            kept->type));
}

void BatchChecks::addTableRows(StepBuilder& builder, const Dated& table) const {
    builder.add(Purpose::Check, countByBatch(table, inBatches(table.time, builder.step.batches)),
                Reading::TableRows);
}

void BatchChecks::addEarliestInputs(StepBuilder& builder, const std::vector<CountedInput>& inputs,
                                    BatchRange range) const {
    const Window window = m_timeline.window(range);
    const Window before{allTime.start, window.start};
    for (const CountedInput& input : inputs) {
        const auto keysIn = [&](const Window& part) {
            return fmt::format("select {} as daybook_batch from {} where {}",
                               m_dialect.batchKey(input.counted.time, m_timeline), input.counted.from,
                               m_dialect.inWindow(input.counted.time, part, m_timeline.zone));
        };
        builder.addFollowUp(Reading::EarliestInput,
                            fmt::format("select * from ({} limit 1) earlier\nunion all\n{} group by 1",
                                        keysIn(before), keysIn(window)));
    }
}

} // namespace daybook
