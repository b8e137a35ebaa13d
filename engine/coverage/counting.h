#pragma once

#include "dialect/dialect.h"
#include "plan/tally.h"

namespace daybook {

/// A relation to count by batch.
struct Counted {
    std::string from; ///< A rendered relation, or an aliased subquery for an ephemeral model.
    TimeColumn time;
    std::string loadedAt;         ///< SQL; its maximum goes into the signature.
    std::vector<Column> checksum; ///< The columns whose hash goes into the signature.
};

struct Counts {
    Tallies batches;
    std::int64_t undated = 0; ///< Rows whose time is NULL or unreadable. Only when no range was given.
    std::string recipe;       ///< Names what went into the signatures.
};

/// One grouped query, over the range or else the whole relation. The session is in the timeline's zone for
/// it.
Result<Counts> countBatches(const Dialect& dialect, Connection& connection, const Counted& relation,
                            const Timeline& timeline, std::optional<BatchRange> range, std::stop_token stop);

struct CountRequest {
    Counted relation;
    Timeline timeline;
    std::optional<BatchRange> range;
};

/// The requests that one query can answer, by their places in the list.
std::vector<std::vector<std::size_t>> shareQueries(std::span<const CountRequest> requests);

/// Answers a group from `shareQueries` with one query, each request as `countBatches` would.
Result<std::vector<Counts>> countTogether(const Dialect& dialect, Connection& connection,
                                          std::span<const CountRequest> group, std::stop_token stop);

/// Sends the query with the session in a model's zone, since the views that it reads may cast instants.
Result<QueryResult> queryInZone(const Dialect& dialect, Connection& connection, const TimeZone& zone,
                                std::string_view sql, std::stop_token stop);

Counts countsOfPartitions(std::span<const PartitionRows> partitions);

/// Whether nothing shows that the rows differ.
bool sameRows(const Tally& a, const Tally& b);

/// The sum of a model's inputs, in a fixed order, with a signature that covers them all.
Tallies combine(std::span<const Counts> inputs);

} // namespace daybook
