#pragma once

#include "connection/connection.h"
#include "jinja/value.h"

namespace daybook {

/// A query's rows as the agate table that dbt gives to templates.
jinja::Value tableValue(const QueryResult& result);

/// What `load_result` gives: `table`, `data` and `response`.
jinja::Value storedResultValue(const jinja::Value& response, const jinja::Value& table);
jinja::Value statementResultValue(const QueryResult& result);

} // namespace daybook
