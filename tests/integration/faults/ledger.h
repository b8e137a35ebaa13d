#pragma once

#include "support/project.h"

namespace daybook::test {

inline constexpr int ledgerDays = 20;

/// A row's v, by its id. The id is the row's day of October 2024 times 1,000, plus a serial number.
using LedgerRows = std::multimap<std::int64_t, std::int64_t>;

/// What the model `m` makes of each day. The first three may merge, and the others may not.
enum class LedgerModel { Copy, KeyedCopy, Totals, Ranked, OneByOne };

inline constexpr int ledgerModels = 5;

/// A project whose source is `t(id, ts, v)`, on the evening of the last day.
struct Ledger {
    Ledger(Engine engine, LedgerModel model);

    void insert(const LedgerRows& rows) const;
    /// Of a table or a subquery. The model has none until it is built.
    LedgerRows read(std::string_view table) const;
    /// What the model should give for these rows of the source, worked out without SQL.
    LedgerRows expected(const LedgerRows& source) const;

    TestWarehouse warehouse;
    TestProject project{warehouse};
    LedgerModel model;
};

LedgerRows rowsOfDay(const LedgerRows& rows, int day);
int dayOfBatch(Batch batch);
/// Both inclusive.
std::string dayList(int first, int last);

} // namespace daybook::test
