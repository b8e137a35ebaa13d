#include "coverage/superseded.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook {

Result<std::map<Batch, std::int64_t>> countSuperseded(const Dialect& dialect, Connection& connection,
                                                      const KeyedCopy& copy, BatchRange batches, Batch last,
                                                      std::stop_token stop) {
    const Timeline& timeline = copy.timeline;
    std::vector<std::string> keys;
    std::vector<std::string> matches;
    for (std::size_t i = 0; i < copy.keys.size(); ++i) {
        keys.push_back(fmt::format("{} as daybook_key_{}", copy.keys[i], i));
        matches.push_back(fmt::format("i.daybook_key_{0} = t.daybook_key_{0}", i));
    }
    const auto keyedRows = [&](const Counted& relation, BatchRange range) {
        return fmt::format("(select {} as daybook_batch, {} from {} where {})",
                           dialect.batchKey(relation.time, timeline), join(keys, ", "), relation.from,
                           dialect.inWindow(relation.time, timeline.window(range), timeline.zone));
    };
    const std::string sql = fmt::format(
        "select i.daybook_batch, t.daybook_batch, count(*)\nfrom {} i\njoin {} t on {}\ngroup by 1, 2",
        keyedRows(copy.input, batches), keyedRows(copy.table, {batches.first + 1, last}),
        join(matches, " and "));
    TRY_ASSIGN(const QueryResult result,
               queryInZone(dialect, connection, timeline.zone, sql, std::move(stop)));

    std::map<Batch, std::int64_t> superseded;
    for (const Row& row : result.rows) {
        const auto from = timeline.batchOfKey(row[0].value_or(""));
        const auto to = timeline.batchOfKey(row[1].value_or(""));
        if (from && to && *to > *from)
            superseded[*from] += parseInteger(row[2].value_or("")).value_or(0);
    }
    return superseded;
}

} // namespace daybook
