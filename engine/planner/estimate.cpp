#include "planner/estimate.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {

void estimateBytes(Job& job, const Session& session) {
    constexpr std::size_t maxDryRuns = 6;
    std::vector<const Statement*> queries;
    for (const Step& step : job.steps)
        if (const auto staging = std::ranges::find(step.statements, Purpose::Stage, &Statement::purpose);
            staging != step.statements.end())
            queries.push_back(&*staging);
    const std::size_t tried = std::min(queries.size(), maxDryRuns);
    double bytes = 0;
    for (std::size_t i = 0; i < tried; ++i) {
        const auto estimate =
            session.connection->estimate(queries[i * queries.size() / tried]->sql, session.stop);
        if (!estimate)
            job.notes.push_back({"What it will scan cannot be told yet: " + estimate.error().message});
        if (!estimate || !*estimate)
            return;
        bytes += (*estimate)->bytes;
    }
    if (tried > 0)
        job.estimatedBytes = bytes * queries.size() / tried;
    if (tried < queries.size())
        job.notes.push_back({fmt::format("The bytes are estimated from dry runs of {} of its {} steps.",
                                         tried, queries.size())});
}

} // namespace daybook
