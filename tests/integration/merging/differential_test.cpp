#include "base/text.h"
#include "random_query.h"
#include "sql/proof.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::test {
namespace {

struct Setting {
    std::string name;
    Engine engine;
    std::string type;
    TimeKind kind;
    std::string sessionZone = "UTC";
    std::string modelZone = "UTC";
};

std::ostream& operator<<(std::ostream& stream, const Setting& setting) {
    return stream << setting.name;
}

sql::Flavour flavourOf(Engine engine) {
    using enum sql::Flavour;
    return engine == Engine::Postgres ? Postgres : engine == Engine::Sqlite ? Sqlite : MySql;
}

/// Runs each query over one window and then a batch at a time, and holds the proof to what it claimed.
class Differential : public testing::TestWithParam<Setting> {
protected:
    Differential() {
        if (m_setting.engine == Engine::Postgres)
            m_warehouse.execute(fmt::format("set time zone '{}'; set jit = off", m_setting.sessionZone));
        std::mt19937 random(1);
        load("sales", 30, random);
        load("visits", 14, random);
        load("lookup", 5, random);
    }

    void check(const std::string& select, Grain grain) {
        SCOPED_TRACE(fmt::format("by {}: {}", grainName(grain), select));
        const Timeline timeline{grain, must(TimeZone::named(m_setting.modelZone))};
        const BatchRange range = batchesOf(timeline);
        const sql::Proof proof = trace(select, timeline);
        const std::string whole = filtered(select, timeline, timeline.window(range));
        // A few random queries mix types in a way that the warehouse refuses.
        const auto columns = m_warehouse.dialect()->describe(m_warehouse.connection(), whole, {});
        if (!columns)
            return;
        const TimeColumn output{"a", columns->at(2).timeKind};
        std::vector<std::string> apart;
        for (Batch batch = range.first; batch <= range.last; ++batch) {
            const Window window = timeline.window(batch);
            const std::string part = filtered(select, timeline, window);
            std::ranges::move(datedRows(part), std::back_inserter(apart));
            if (proof.timeTraced) {
                EXPECT_EQ(count(part, "a is not null"),
                          count(part, m_warehouse.dialect()->inWindow(output, window, timeline.zone)));
            }
        }
        std::vector<std::string> together = datedRows(whole);
        std::ranges::sort(together);
        std::ranges::sort(apart);
        if (proof.mergeable) {
            EXPECT_TRUE(proof.timeTraced);
            EXPECT_EQ(together, apart);
        }
        if (proof.rowForRow) {
            EXPECT_THAT(count(whole),
                        testing::AnyOf(inputRows("$sales", timeline), inputRows("$visits", timeline)));
        }
        m_merged += proof.mergeable && !together.empty() ? 1 : 0;
        m_differed += together != apart ? 1 : 0;
    }

    int m_merged = 0;
    int m_differed = 0;

private:
    static BatchRange batchesOf(const Timeline& timeline) {
        const auto at = [&](const char* text) { return timeline.batchAt(parseTime(text)->wall); };
        return timeline.grain == Grain::Hour ? BatchRange{at("2024-01-31 23:00"), at("2024-02-01 00:00")}
                                             : BatchRange{at("2024-01-30"), at("2024-02-01")};
    }

    /// SQLite gets each of the spellings that its columns may mix.
    std::string randomTime(std::mt19937& random) const {
        static const std::array days{"2024-01-30", "2024-01-31", "2024-01-31", "2024-02-01"};
        static const std::array hours{"00:00:00", "00:30:00", "12:00:00", "23:30:00", "23:59:59.6"};
        const char* day = days.at(random() % days.size());
        const std::string text = fmt::format("{} {}", day, hours.at(random() % hours.size()));
        const auto spelling = m_setting.engine == Engine::Sqlite ? random() % 6 : 2;
        return spelling == 0   ? fmt::format("unixepoch('{}')", text)
               : spelling == 1 ? fmt::format("'{}+09:00'", text)
                               : fmt::format("'{}'", text);
    }

    void load(std::string_view table, int rows, std::mt19937& random) const {
        m_warehouse.execute(
            fmt::format("create table {0} (k integer, v integer, a {1}, b {1})", table, m_setting.type));
        for (int i = 0; i < rows; ++i) {
            const std::string a = randomTime(random);
            const std::string b = i % 7 == 0 ? "null" : randomTime(random);
            m_warehouse.execute(
                fmt::format("insert into {} values ({}, {}, {}, {})", table, i % 3, random() % 4, a, b));
        }
    }

    sql::Proof trace(const std::string& select, const Timeline& timeline) const {
        using enum sql::TimeType;
        const std::vector<std::string> columns{"k", "v", "a", "b"};
        const auto type = m_setting.kind == TimeKind::Instant     ? Instant
                          : m_setting.kind == TimeKind::WallClock ? WallClock
                                                                  : Unknown;
        return sql::prove({.select = replaceAll(select, "$", ""),
                           .flavour = flavourOf(m_setting.engine),
                           .filtered = {{"sales", "a", type, columns}, {"visits", "a", type, columns}},
                           .whole = {{"lookup", columns}},
                           .eventTime = "a",
                           .timeline = timeline,
                           .sessionInZone = m_setting.sessionZone == m_setting.modelZone});
    }

    std::string filtered(std::string select, const Timeline& timeline, const Window& window) const {
        const std::string where =
            m_warehouse.dialect()->inWindow({"a", m_setting.kind}, window, timeline.zone);
        for (const std::string_view input : {"$sales", "$visits"})
            select = replaceAll(select, input, fmt::format("(select * from {} where {})", input, where));
        return replaceAll(select, "$", "");
    }

    std::vector<std::string> datedRows(const std::string& select) const {
        return m_warehouse.rows(fmt::format("select * from ({}) q where a is not null", select));
    }

    std::int64_t count(const std::string& select, const std::string& where = "true") const {
        return m_warehouse.number(
            fmt::format("select count(case when {} then 1 end) from ({}) q", where, select));
    }

    std::int64_t inputRows(const std::string& input, const Timeline& timeline) const {
        return count(
            filtered("select * from " + input + " i", timeline, timeline.window(batchesOf(timeline))));
    }

    const Setting& m_setting = GetParam();
    TestWarehouse m_warehouse{m_setting.engine};
};

/// DAYBOOK_QUERIES sets how many queries each setting gets.
TEST_P(Differential, WhatIsProvedHoldsOnRandomQueries) {
    const int queries = std::max(200, qEnvironmentVariableIntValue("DAYBOOK_QUERIES"));
    constexpr std::array grains{Grain::Day, Grain::Day, Grain::Day, Grain::Month, Grain::Hour};
    for (int seed = 0; seed < queries && !HasFailure(); ++seed) {
        const std::string select = RandomQuery(GetParam().engine, seed).next();
        if (select.find("$sales") != std::string::npos || select.find("$visits") != std::string::npos)
            check(select, grains.at(seed % grains.size()));
    }
    EXPECT_GT(m_merged, queries / 20);
    EXPECT_GT(m_differed, queries / 20);
    RecordProperty("merged", m_merged);
    RecordProperty("differed", m_differed);
}

INSTANTIATE_TEST_SUITE_P(
    Settings, Differential,
    testing::Values(
        Setting{"sqlite", Engine::Sqlite, "timestamp", TimeKind::Unknown},
        Setting{"mariadb", Engine::MariaDb, "datetime(6)", TimeKind::WallClock},
        Setting{"wall_clock", Engine::Postgres, "timestamp", TimeKind::WallClock},
        Setting{"wall_clock_elsewhere", Engine::Postgres, "timestamp", TimeKind::WallClock, "Asia/Tokyo"},
        Setting{"instant_elsewhere", Engine::Postgres, "timestamptz", TimeKind::Instant, "Asia/Tokyo"},
        Setting{"instant_in_zone", Engine::Postgres, "timestamptz", TimeKind::Instant, "Asia/Tokyo",
                "Asia/Tokyo"}),
    testing::PrintToStringParamName());

} // namespace
} // namespace daybook::test
