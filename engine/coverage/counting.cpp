#include "coverage/counting.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

/// A batch's share of a query's groups, which may be finer than batches.
struct Gathered {
    std::int64_t rows = 0;
    std::string latest;
    std::vector<std::string> hashes;

    void add(std::int64_t count, std::string_view time, std::string_view hash) {
        rows += count;
        const auto number = parseInteger(time);
        const auto latestNumber = parseInteger(latest);
        if (number && latestNumber ? *number > *latestNumber : time > latest)
            latest = time;
        if (!hash.empty())
            hashes.emplace_back(hash);
    }
};

Tallies toTallies(std::map<Batch, Gathered> gathered, std::string_view recipe) {
    Tallies tallies;
    for (auto& [batch, part] : gathered) {
        std::ranges::sort(part.hashes);
        std::string signature = fmt::format("{}:{}", recipe, part.latest);
        if (!part.hashes.empty())
            signature += digest(join(part.hashes, ","));
        if (part.rows > 0)
            tallies.emplace_hint(tallies.end(), batch, Tally{part.rows, std::move(signature)});
    }
    return tallies;
}

std::string shortDigest(std::string_view text) {
    return digest(text).substr(0, 4);
}

std::string recipeOf(const Counted& relation) {
    std::string recipe = "n";
    if (!relation.loadedAt.empty())
        recipe += "l" + shortDigest(relation.loadedAt);
    if (!relation.checksum.empty())
        recipe += "c" + shortDigest(joinMapped(relation.checksum, ",", [](const Column& column) {
                      return column.name + column.type;
                  }));
    return recipe;
}

/// The aggregates of a shared query, beside its count.
struct Measures {
    std::vector<std::string> sql;

    std::size_t place(const std::string& measure) {
        constexpr std::size_t keyAndCount = 2;
        if (std::ranges::count(sql, measure) == 0)
            sql.push_back(measure);
        return keyAndCount + static_cast<std::size_t>(std::ranges::find(sql, measure) - sql.begin());
    }
};

/// Where a request's extra measures stand in the result.
struct Places {
    std::optional<std::size_t> loadedAt;
    std::optional<std::size_t> checksum;
};

Result<Counts> readCounts(const QueryResult& result, const CountRequest& request, const Places& places) {
    Counts counts{.recipe = recipeOf(request.relation)};
    std::map<Batch, Gathered> gathered;
    for (const Row& row : result.rows) {
        const auto field = [&](std::optional<std::size_t> place) {
            return place && row[*place] ? std::string_view(*row[*place]) : std::string_view();
        };
        const auto rows = parseInteger(field(1));
        if (!rows)
            return fail(fmt::format("the warehouse gave '{}' as a count of rows", field(1)));
        if (const auto batch = request.timeline.batchOfKey(field(0)))
            gathered[*batch].add(*rows, field(places.loadedAt), field(places.checksum));
        else
            counts.undated += *rows;
    }
    counts.batches = toTallies(std::move(gathered), counts.recipe);
    return counts;
}

std::string_view recipePart(const Tally& tally) {
    return std::string_view(tally.signature).substr(0, tally.signature.find(':'));
}

/// Whether two signatures were made by one recipe, so that a difference between them is one in the rows.
bool comparable(const Tally& a, const Tally& b) {
    return recipePart(a) == recipePart(b);
}

} // namespace

Result<QueryResult> queryInZone(const Dialect& dialect, Connection& connection, const TimeZone& zone,
                                std::string_view sql, std::stop_token stop) {
    const ZoneSwitch zoneSwitch = switchIfNamed(dialect, zone);
    for (const std::string& statement : zoneSwitch.enter)
        TRY(query(connection, statement, stop));
    Result<QueryResult> result = query(connection, sql, stop);
    for (const std::string& statement : zoneSwitch.leave)
        if (auto left = query(connection, statement, stop); result && !left)
            return left;
    return result;
}

std::vector<std::vector<std::size_t>> shareQueries(std::span<const CountRequest> requests) {
    const auto subject = [](const CountRequest& request) {
        const Window window = request.range ? request.timeline.window(*request.range) : Window();
        const TimeZone& zone = request.timeline.zone;
        return std::tuple(request.relation.from, request.relation.time.sql, zone.isNamed() ? zone.name() : "",
                          window);
    };
    using Subject = decltype(subject(requests.front()));
    std::map<Subject, Grain> finest;
    for (const CountRequest& request : requests) {
        Grain& grain = finest.try_emplace(subject(request), request.timeline.grain).first->second;
        grain = std::min(grain, request.timeline.grain);
    }
    // The checksums of finer groups do not add up to that of a batch.
    std::map<std::pair<Subject, Grain>, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const CountRequest& request = requests[i];
        const Subject own = subject(request);
        groups[{own, request.relation.checksum.empty() ? finest.at(own) : request.timeline.grain}].push_back(
            i);
    }
    std::vector<std::vector<std::size_t>> shared;
    shared.reserve(groups.size());
    for (auto& [key, group] : groups)
        shared.push_back(std::move(group));
    return shared;
}

Result<std::vector<Counts>> countTogether(const Dialect& dialect, Connection& connection,
                                          std::span<const CountRequest> group, std::stop_token stop) {
    const auto& [relation, timeline, range] = *std::ranges::min_element(
        group, {}, [](const CountRequest& request) { return request.timeline.grain; });
    Measures measures;
    std::vector<Places> places;
    for (const CountRequest& request : group) {
        Places& own = places.emplace_back();
        if (!request.relation.loadedAt.empty())
            own.loadedAt = measures.place(fmt::format("max({})", request.relation.loadedAt));
        if (!request.relation.checksum.empty())
            own.checksum = measures.place(dialect.checksum(request.relation.checksum));
    }
    const std::string sql = dialect.countByKey(
        {.key = dialect.batchKey(relation.time, timeline),
         .from = relation.from,
         .where = range ? dialect.inWindow(relation.time, timeline.window(*range), timeline.zone) : "",
         .measures = measures.sql});
    TRY_ASSIGN(const QueryResult result,
               queryInZone(dialect, connection, timeline.zone, sql, std::move(stop)));
    std::vector<Counts> answers(group.size());
    for (std::size_t i = 0; i < group.size(); ++i) {
        TRY_ASSIGN(answers[i], readCounts(result, group[i], places[i]));
    }
    return answers;
}

Result<Counts> countBatches(const Dialect& dialect, Connection& connection, const Counted& relation,
                            const Timeline& timeline, std::optional<BatchRange> range, std::stop_token stop) {
    const CountRequest request{relation, timeline, range};
    TRY_ASSIGN(auto answers, countTogether(dialect, connection, {&request, 1}, std::move(stop)));
    return std::move(answers.front());
}

Counts countsOfPartitions(std::span<const PartitionRows> partitions) {
    Counts counts{.recipe = "m"};
    std::map<Batch, Gathered> gathered;
    for (const PartitionRows& partition : partitions) {
        if (partition.batch)
            gathered[*partition.batch].add(partition.rows, partition.modified, {});
        else
            counts.undated += partition.rows;
    }
    counts.batches = toTallies(std::move(gathered), counts.recipe);
    return counts;
}

bool sameRows(const Tally& a, const Tally& b) {
    return a.rows == b.rows && (a.signature == b.signature || !comparable(a, b));
}

Tallies combine(std::span<const Counts> inputs) {
    if (inputs.size() == 1)
        return inputs.front().batches;
    Tallies sum;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        for (const auto& [batch, tally] : inputs[i].batches) {
            Tally& total = sum[batch];
            total.rows += tally.rows;
            total.signature += fmt::format("{} {} {};", i, tally.rows, tally.signature);
        }
    const std::string recipe = shortDigest(joinMapped(inputs, ",", [](const Counts& c) { return c.recipe; }));
    for (auto& [batch, total] : sum)
        total.signature = fmt::format("{}:{}", recipe, digest(total.signature));
    return sum;
}

} // namespace daybook
