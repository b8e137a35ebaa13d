#pragma once

#include "dialect/relation.h"
#include "jinja/value.h"
#include "sql/flavour.h"

namespace daybook {

/// dbt's Column.
jinja::Value columnValue(Column column, sql::Flavour flavour, std::string quotedName);

bool isFloatType(std::string_view type);

/// `api.Column`.
jinja::Value columnClass();

} // namespace daybook
