#include "ledger.h"

#include "base/text.h"

#include <QThread>
#include <fmt/format.h>

namespace daybook::test {

namespace {

constexpr std::int64_t idsInDay = 1000;

/// `abs` overflows on the least integer, which is how a test makes one day fail.
std::string_view selectOf(LedgerModel model) {
    switch (model) {
    case LedgerModel::Totals:
        return "select min(id) as id, date(ts) as ts, sum(abs(v)) as v from {} group by date(ts)";
    case LedgerModel::Ranked:
        return "select id, ts, abs(v) * 1000 + row_number() over (order by id) as v from {}";
    default: return "select id, ts, abs(v) as v from {}";
    }
}

} // namespace

Ledger::Ledger(Engine engine, LedgerModel ledgerModel) : warehouse(engine), model(ledgerModel) {
    warehouse.execute(fmt::format("create table t (id integer, ts {}, v bigint)", warehouse.timestampType()));
    project.source("t", "ts");
    project.now = fmt::format("2024-10-{} 23:30:00", ledgerDays);
    const bool keyed = model == LedgerModel::KeyedCopy || model == LedgerModel::Ranked;
    project.model("m", microbatchCall("ts", keyed ? "lookback=3, unique_key='id'"
                                            : model == LedgerModel::OneByOne
                                                ? "lookback=3, meta={'daybook_merge_batches': 'never'}"
                                                : "lookback=3") +
                           replaceAll(selectOf(model), "{}", "{{ source('raw', 't') }}"));
}

void Ledger::insert(const LedgerRows& rows) const {
    warehouse.execute("insert into t values " + joinMapped(rows, ", ", [](const auto& row) {
                          return fmt::format("({}, '2024-10-{:02} {:02}:00:00', {})", row.first,
                                             row.first / idsInDay, row.first % 24, row.second);
                      }));
}

LedgerRows Ledger::read(std::string_view table) const {
    LedgerRows rows;
    // MariaDB lists tables without a lock, so it may miss one that a killed run's RENAME is still swapping.
    const auto absent = [&] { return std::ranges::count(warehouse.relations(), table) == 0; };
    if (table == "m" && absent()) {
        QThread::msleep(warehouse.engine() == Engine::MariaDb ? 500 : 0);
        if (absent())
            return rows;
    }
    for (const std::string& row : warehouse.rows(fmt::format("select id, v from {} order by id, v", table))) {
        const auto values = split(row, "|");
        rows.emplace(parseInteger(values.at(0)).value(), parseInteger(values.at(1)).value());
    }
    return rows;
}

LedgerRows Ledger::expected(const LedgerRows& source) const {
    LedgerRows rows;
    for (int day = 1; day <= ledgerDays; ++day) {
        const LedgerRows input = rowsOfDay(source, day);
        std::int64_t rank = 0;
        std::int64_t total = 0;
        for (const auto& [id, v] : input) {
            const std::int64_t value = std::max<std::int64_t>(v, 0);
            total += value;
            if (model != LedgerModel::Totals)
                rows.emplace(id, model == LedgerModel::Ranked ? value * 1000 + ++rank : value);
        }
        if (model == LedgerModel::Totals && !input.empty())
            rows.emplace(input.begin()->first, total);
    }
    return rows;
}

LedgerRows rowsOfDay(const LedgerRows& rows, int day) {
    return {rows.lower_bound(day * idsInDay), rows.lower_bound((day + 1) * idsInDay)};
}

int dayOfBatch(Batch batch) {
    return static_cast<int>(batch - Timeline().batchAt(parseTime("2024-09-30")->wall));
}

std::string dayList(int first, int last) {
    return fmt::format("2024-10-{:02}..2024-10-{:02}", first, last);
}

} // namespace daybook::test
