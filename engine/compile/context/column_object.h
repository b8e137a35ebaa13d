#pragma once

#include "dialect/relation.h"
#include "jinja/value.h"
#include "sql/flavour.h"

namespace daybook {

/// dbt's Column.
jinja::Value columnValue(Column column, sql::Flavour flavour, std::string quotedName);

/// `api.Column`.
jinja::Value columnClass();

} // namespace daybook
