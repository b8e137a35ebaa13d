#pragma once

namespace daybook::sql {

/// A warehouse's way of writing SQL.
enum class Flavour { Postgres, Sqlite, MySql, Snowflake, BigQuery };

} // namespace daybook::sql
