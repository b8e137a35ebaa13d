#pragma once

#include "connection/connection.h"

#include <chrono>
#include <filesystem>

namespace daybook {

struct BigQuerySettings {
    std::string project;  ///< In which jobs run and are billed.
    std::string location; ///< Without one, a copy job's is that of its dataset.
    std::string quotaProject;
    std::string endpoint; ///< Such as https://bigquery.googleapis.com.
    /// A service account's or a user's key. Without one, gcloud is asked for the application default
    /// credentials.
    std::filesystem::path keyFile;
    std::string tokenUri; ///< Overrides the key's own.
    std::string gcloud = "gcloud";
    std::string impersonate;
    int parallelCopies = 8;
    std::chrono::milliseconds firstWait{500};
};

/// What BigQuery offers over REST and not through ODBC. Safe from any thread.
class BigQueryApi {
public:
    explicit BigQueryApi(BigQuerySettings settings);
    ~BigQueryApi();

    /// Costs nothing, and changes nothing.
    tl::expected<QueryEstimate, SqlError> dryRun(std::string_view sql, const std::stop_token& stop);

    /// Each copy is atomic; together they are not. Job ids are made from the key, so a repeated call takes up
    /// the jobs of the first. After a failure or a stop no job is started, and those under way are asked to
    /// cancel, though BigQuery may finish a copy all the same.
    tl::expected<void, SqlError> copy(const std::vector<PartitionCopy>& copies, std::string_view key,
                                      const std::stop_token& stop);

private:
    class Jobs;
    std::unique_ptr<Jobs> m_jobs;
};

} // namespace daybook
