#pragma once

#include "base/text.h"
#include "support/project.h"

#include <fmt/format.h>

namespace daybook::test {

/// Makes the source `t(id, ts, v)`, with two rows a day, at 00:00 and 12:00, for 1 to 5 October 2024. Those
/// of the 3rd have the ids 31 and 32, and v is 0. It is the evening of the 5th.
inline void addFiveDays(const TestWarehouse& warehouse, TestProject& project) {
    std::string sql = fmt::format("create table t (id integer, ts {}, v bigint)", warehouse.timestampType());
    for (int day = 1; day <= 5; ++day)
        sql += fmt::format(
            "; insert into t values ({0}1, '2024-10-0{0} 00:00:00', 0), ({0}2, '2024-10-0{0} 12:00:00', 0)",
            day);
    warehouse.execute(sql);
    project.source("t", "ts");
    project.now = "2024-10-05 18:00:00";
}

/// A microbatch model on `ts`. `$t` stands for the source, and `config` is further arguments.
inline std::string modelOfFiveDays(std::string_view select, std::string_view config) {
    return microbatchCall("ts", config) + replaceAll(select, "$t", "{{ source('raw', 't') }}");
}

/// Makes `abs(v)` overflow for the row, on every warehouse.
inline void poisonRow(const TestWarehouse& warehouse, int id) {
    warehouse.execute(fmt::format("update t set v = -9223372036854775807 - 1 where id = {}", id));
}

} // namespace daybook::test
