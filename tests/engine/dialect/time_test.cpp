#include "base/text.h"
#include "dialect/catalog.h"
#include "support/warehouse.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using namespace std::chrono_literals;

/// One way in which a time may be stored.
struct Storage {
    Engine engine;
    std::string name;
    std::string type;
    TimeKind kind;
    std::function<std::string(Instant, const TimeZone&)> write;
};

std::ostream& operator<<(std::ostream& stream, const Storage& storage) {
    return stream << storage.engine << '_' << storage.name;
}

std::string withFraction(WallTime time) {
    return fmt::format("{}.{:06}", timeText(time),
                       (time - std::chrono::floor<std::chrono::seconds>(time)).count());
}

std::string asDate(Instant time, const TimeZone& zone) {
    return "'" + dateText(zone.wallTime(time)) + "'";
}

std::string asWallClock(Instant time, const TimeZone& zone) {
    return "'" + withFraction(zone.wallTime(time)) + "'";
}

std::string asWholeSeconds(Instant time, const TimeZone& zone) {
    return "'" + timeText(zone.wallTime(time)) + "'";
}

std::string asUtcWallClock(Instant time, const TimeZone& /*zone*/) {
    return asWallClock(time, {});
}

std::string asZulu(Instant time, const TimeZone& /*zone*/) {
    return "'" + utcText(time) + "'";
}

auto withOffset(std::chrono::minutes offset) {
    return [=](Instant time, const TimeZone& /*zone*/) {
        return "'" + withFraction(WallTime(time.time_since_epoch() + offset)) + offsetText(offset) + "'";
    };
}

std::string asEpoch(Instant time, const TimeZone& /*zone*/) {
    return std::to_string(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
}

std::string asRealEpoch(Instant time, const TimeZone& /*zone*/) {
    return fmt::format("{:.6f}", std::chrono::duration<double>(time.time_since_epoch()).count());
}

std::vector<Storage> storages() {
    using enum TimeKind;
    return {{Engine::Sqlite, "date", "date", Date, asDate},
            {Engine::Sqlite, "seconds", "text", WallClock, asWholeSeconds},
            {Engine::Sqlite, "fraction", "timestamp", WallClock, asWallClock},
            {Engine::Sqlite, "zulu", "", Instant, asZulu},
            {Engine::Sqlite, "east", "text", Instant, withOffset(14h)},
            {Engine::Sqlite, "west", "timestamp", Instant, withOffset(-12h)},
            {Engine::Sqlite, "epoch", "integer", Instant, asEpoch},
            {Engine::Sqlite, "untyped_epoch", "", Instant, asEpoch},
            {Engine::Sqlite, "text_epoch", "text", Instant, asEpoch},
            {Engine::Sqlite, "real_epoch", "real", Instant, asRealEpoch},
            {Engine::Postgres, "date", "date", Date, asDate},
            {Engine::Postgres, "timestamp", "timestamp", WallClock, asWallClock},
            {Engine::Postgres, "timestamptz", "timestamptz", Instant, withOffset(9h)},
            {Engine::Postgres, "text", "text", Instant, withOffset(-3h)},
            {Engine::MariaDb, "date", "date", Date, asDate},
            {Engine::MariaDb, "datetime", "datetime(6)", WallClock, asWallClock},
            {Engine::MariaDb, "timestamp", "timestamp(6) null", Instant, asUtcWallClock}};
}

struct Place {
    const char* zone;
    const char* day;
};

/// Among them a 23-hour day, a 25-hour day, hours that begin on the half, and a midnight that was skipped.
constexpr std::array places{Place{"UTC", "2024-10-01"},
                            Place{"Asia/Tokyo", "2025-01-01"},
                            Place{"America/Los_Angeles", "2024-03-10"},
                            Place{"America/Los_Angeles", "2024-11-03"},
                            Place{"Asia/Kolkata", "2024-10-06"},
                            Place{"America/Sao_Paulo", "2018-11-04"},
                            Place{"UTC", "2001-09-09"},
                            Place{"UTC", "2034-02-20"}};

class TimeValues : public testing::TestWithParam<Storage> {
protected:
    /// Fills t with the moments on either side of each half hour around the day, and gives them by id.
    std::vector<Instant> load(Instant dayStart, const TimeZone& zone) {
        std::vector<Instant> times;
        for (Instant time = dayStart - 2h; time <= dayStart + 27h; time += 30min)
            times.insert(times.end(), {time - 1us, time});
        int id = 0;
        if (GetParam().engine == Engine::MariaDb)
            warehouse.execute("set time_zone = '+00:00'");
        warehouse.execute("delete from t; insert into t values (-1, null), " +
                          joinMapped(times, ", ", [&](Instant time) {
                              return fmt::format("({}, {})", id++, GetParam().write(time, zone));
                          }));
        for (const std::string& statement :
             dialect.switchZone(must(TimeZone::named("America/New_York"))).enter)
            warehouse.execute(statement);
        return times;
    }

    static Batch batchOf(Instant time, const Timeline& timeline) {
        const WallTime wall = timeline.zone.wallTime(time);
        if (GetParam().kind == TimeKind::Instant)
            return timeline.batchAt(time);
        if (GetParam().kind == TimeKind::WallClock)
            return timeline.batchAt(wall);
        return timeline.batchAt(timeline.zone.instant(std::chrono::floor<std::chrono::days>(wall)));
    }

    void expectExact(const TimeColumn& column, const Timeline& timeline, const std::vector<Instant>& times) {
        std::map<Batch, std::vector<std::string>> expected;
        for (std::size_t id = 0; id < times.size(); ++id)
            expected[batchOf(times[id], timeline)].push_back(std::to_string(id));
        for (const auto& [batch, ids] : expected) {
            const std::string predicate = dialect.inWindow(column, timeline.window(batch), timeline.zone);
            ASSERT_EQ(warehouse.rows("select id from t where " + predicate + " order by id"), ids)
                << predicate;
        }
        const auto keys =
            warehouse.rows("select " + dialect.batchKey(column, timeline) + " from t order by id");
        EXPECT_EQ(keys.front(), "NULL");
        for (std::size_t id = 0; id < times.size(); ++id) {
            const auto batch = timeline.batchOfKey(keys[id + 1]);
            ASSERT_EQ(batch, batchOf(times[id], timeline)) << utcText(times[id]) << " has " << keys[id + 1];
        }
    }

    TestWarehouse warehouse{GetParam().engine};
    const Dialect& dialect = *warehouse.dialect();
};

TEST_P(TimeValues, LandInTheRightBatchUnderAnySessionZone) {
    warehouse.execute("create table t (id integer, c " + GetParam().type + ")");
    Catalog catalog(warehouse.dialect());
    const TimeColumn column =
        must(catalog.timeColumn(warehouse.connection(), warehouse.relation("t"), "c", {}));
    for (const auto& [name, day] : places) {
        const TimeZone zone = must(TimeZone::named(name));
        const auto times = load(zone.instant(*parseTime(day)), zone);
        for (const Grain grain : {Grain::Hour, Grain::Day, Grain::Month}) {
            SCOPED_TRACE(fmt::format("{} {} by {}", name, day, grainName(grain)));
            expectExact(column, {grain, zone}, times);
            if (GetParam().engine == Engine::Postgres && column.kind != TimeKind::NotTime)
                expectExact({"c", TimeKind::Unknown}, {grain, zone}, times);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(As, TimeValues, testing::ValuesIn(storages()), testing::PrintToStringParamName());

TEST(SqliteTime, UnreadableValuesAreInNoBatch) {
    const TestWarehouse warehouse(Engine::Sqlite);
    warehouse.execute("create table t (c); insert into t values ('2024/10/06'), ('2024-10-06 soon'), (''), "
                      "(1728172800000), ('2024-10-06 01:00:00+0900')");
    const Timeline days;
    const Dialect& dialect = *warehouse.dialect();
    for (const std::string& key : warehouse.rows("select " + dialect.batchKey({"c"}, days) + " from t"))
        EXPECT_EQ(days.batchOfKey(key), std::nullopt) << key;
    EXPECT_EQ(warehouse.number("select count(*) from t where " +
                               dialect.inWindow({"c"}, days.window({0, 30000}), {})),
              0);
}

} // namespace
} // namespace daybook::test
