#pragma once

#include <nlohmann/json.hpp>

namespace daybook {

/// The type of a field of a schema in the REST API, as DDL and INFORMATION_SCHEMA write it.
std::string ddlTypeOf(const nlohmann::json& field);

} // namespace daybook
