#include "sql/proof.h"

#include "sql/tracer.h"

#include <fmt/format.h>

namespace daybook::sql {

Proof prove(const BatchQuery& query) {
    const auto select = parseSelect(query.select, query.flavour);
    if (!select)
        return {.obstacle = "its SQL has syntax that Daybook cannot follow"};
    Rows rows = Tracer(query).trace(*select);
    const Field* output =
        findField(rows.fields, writtenNameInTree(query.eventTime, query.flavour), query.flavour);
    const bool traced = output && output->time && !output->time->displaced;
    if (!traced && !query.filtered.empty())
        rows.obstruct(
            fmt::format("{} is not known to lie in the same batch as the input's time", query.eventTime));
    return {.timeTraced = traced,
            .mergeable = rows.obstacle.empty(),
            .rowForRow = traced && rows.rowForRow,
            .aggregates = rows.aggregates,
            .readsItself = rows.readsItself,
            .obstacle = rows.obstacle};
}

} // namespace daybook::sql
