#pragma once

#include "batch/timeline.h"

#include <vector>

namespace daybook {

/// A set of batches, kept as ranges that are in order and do not touch.
class BatchSet {
public:
    BatchSet() = default;
    explicit BatchSet(BatchRange range) { add(range); }

    void add(Batch batch) { add({batch, batch}); }
    void add(BatchRange range);
    void add(const BatchSet& other);
    void remove(Batch batch) { remove({batch, batch}); }
    void remove(BatchRange range);
    void remove(const BatchSet& other);

    bool empty() const { return m_ranges.empty(); }
    std::int64_t size() const;
    bool contains(Batch batch) const;
    /// From the first batch to the last.
    BatchRange span() const;
    BatchSet within(BatchRange range) const;
    const std::vector<BatchRange>& ranges() const { return m_ranges; }
    std::vector<Batch> batches() const;

    bool operator==(const BatchSet&) const = default;

private:
    std::vector<BatchRange> m_ranges;
};

/// Reads an inclusive list such as `2024-10-06,2024-10-09..2024-10-12`.
Result<BatchSet> parseBatchList(std::string_view text, const Timeline& timeline);
std::string batchListText(const BatchSet& batches, const Timeline& timeline);

} // namespace daybook
