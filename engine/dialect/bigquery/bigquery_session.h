#pragma once

#include "connection/bigquery/bigquery_api.h"
#include "dialect/target.h"

namespace daybook {

/// BigQuery keeps nothing between statements. A connection that is sent this, followed by a zone's name in
/// quotes, instead gives that zone to each later query.
inline constexpr std::string_view bigQuerySetZone = "set @@time_zone = ";

BigQuerySettings bigQuerySettings(const Target& target);

Result<std::string> bigQueryConnectionString(const Target& target, std::string_view zone);

/// Opens the ODBC connection whose queries run in a zone.
using ZoneConnector =
    std::function<Result<std::unique_ptr<Connection>>(std::string_view zone, std::stop_token)>;
ZoneConnector bigQueryOdbc(const Target& target);

/// Statements go through ODBC; copy jobs and dry runs go over REST.
Result<std::unique_ptr<Connection>> connectBigQuery(const Target& target, std::shared_ptr<BigQueryApi> api,
                                                    ZoneConnector open, std::stop_token stop);

} // namespace daybook
