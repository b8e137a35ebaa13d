#include "connection/bigquery/bigquery_api.h"

#include "base/parallel.h"
#include "base/pause.h"
#include "base/secrets.h"
#include "base/text.h"
#include "connection/bigquery/access_tokens.h"
#include "connection/bigquery/column_types.h"
#include "connection/cloud/http.h"

#include <QUrlQuery>
#include <fmt/format.h>

namespace daybook {
namespace {

using nlohmann::json;

/// A project's name may itself hold dots.
json partitionReference(std::string_view table, std::string_view partition) {
    const std::size_t last = table.rfind('.');
    const std::size_t first = table.rfind('.', last - 1);
    return {{"projectId", table.substr(0, first)},
            {"datasetId", table.substr(first + 1, last - first - 1)},
            {"tableId", fmt::format("{}${}", table.substr(last + 1), partition)}};
}

struct JobName {
    std::string id;
    std::string location;
};

bool failedInPassing(const json& job) {
    const std::string reason = textAt(job, "/status/errorResult/reason");
    return reason == "rateLimitExceeded" || reason == "jobRateLimitExceeded" || reason == "backendError" ||
           reason == "jobBackendError" || reason == "internalError" || reason == "jobInternalError";
}

} // namespace

class BigQueryApi::Jobs {
public:
    explicit Jobs(BigQuerySettings given) : settings(std::move(given)), m_tokens(settings) {}

    /// `path` follows `projects/`. A token that is refused is renewed once.
    tl::expected<HttpReply, SqlError> call(const std::string& path, const std::string& location,
                                           const std::optional<json>& body, const std::stop_token& stop) {
        HttpRequest request{.url = QUrl(QString::fromStdString(settings.endpoint))};
        request.url.setPath(QString::fromStdString("/bigquery/v2/projects/" + path));
        if (!location.empty())
            request.url.setQuery(QUrlQuery{{"location", QString::fromStdString(location)}});
        if (body)
            request.body = body->dump(-1, ' ', false, json::error_handler_t::replace);
        std::string token;
        for (bool renewed = false;; renewed = true) {
            TRY_ASSIGN(token, m_tokens.get(token, stop));
            request.headers = {{"Authorization", "Bearer " + token}, {"Content-Type", "application/json"}};
            if (!settings.quotaProject.empty())
                request.headers.emplace_back("X-Goog-User-Project", settings.quotaProject);
            TRY_ASSIGN(HttpReply reply, exchange(request, m_backoff, stop));
            if (reply.status != 401 || renewed)
                return reply;
        }
    }

    tl::expected<HttpReply, SqlError> insert(const JobName& job, const json& configuration,
                                             const std::stop_token& stop) {
        json reference{{"projectId", settings.project}};
        if (!job.id.empty())
            reference["jobId"] = job.id;
        if (!job.location.empty())
            reference["location"] = job.location;
        return call(settings.project + "/jobs", {},
                    json{{"jobReference", reference}, {"configuration", configuration}}, stop);
    }

    /// Outside the US and the EU, a job cannot be found again without its location.
    tl::expected<std::string, SqlError> locationOf(const PartitionCopy& copy, const std::stop_token& stop) {
        if (!settings.location.empty())
            return settings.location;
        const json table = partitionReference(copy.destination, copy.partition);
        TRY_ASSIGN(const HttpReply reply,
                   call(textAt(table, "/projectId") + "/datasets/" + textAt(table, "/datasetId"), {},
                        std::nullopt, stop));
        if (reply.status != 200)
            return replyError(reply, "find the location of " + copy.destination);
        return textAt(reply.body, "/location");
    }

    /// A job that ended in a passing error keeps its id for ever, so the next try has another.
    tl::expected<void, SqlError> copyOne(const PartitionCopy& copy, std::string_view key,
                                         const std::string& location, const std::stop_token& stop) {
        const json configuration{{"copy",
                                  {{"sourceTable", partitionReference(copy.source, copy.partition)},
                                   {"destinationTable", partitionReference(copy.destination, copy.partition)},
                                   {"writeDisposition", "WRITE_TRUNCATE"}}}};
        const std::string doing =
            fmt::format("copy the partition {} of {}", copy.partition, copy.destination);
        const std::string name = digest(fmt::format("{} {} {}", key, copy.source, copy.destination));
        for (int retry = 0;; ++retry) {
            const JobName attempt{fmt::format("daybook_{}_{}_{}", name, copy.partition, retry), location};
            const auto job = runToEnd(attempt, configuration, doing, stop);
            if (!job) {
                cancel(attempt);
                return tl::unexpected(job.error());
            }
            if (!job->contains("/status/errorResult"_json_pointer))
                return {};
            if (!failedInPassing(*job) || retry == m_backoff.retries)
                return tl::unexpected(
                    SqlError{.message = maskSecrets(fmt::format(
                                 "cannot {}: {}", doing, textAt(*job, "/status/errorResult/message")))});
            if (!m_backoff.wait(retry, stop))
                return stoppedError();
        }
    }

    const BigQuerySettings settings;

private:
    std::string pathOf(const JobName& job) const { return settings.project + "/jobs/" + job.id; }

    tl::expected<json, SqlError> runToEnd(const JobName& job, const json& configuration,
                                          std::string_view doing, const std::stop_token& stop) {
        constexpr int alreadyExists = 409;
        TRY_ASSIGN(HttpReply reply, insert(job, configuration, stop));
        if (reply.status == alreadyExists) {
            TRY_ASSIGN(reply, call(pathOf(job), job.location, std::nullopt, stop));
        }
        for (int poll = 0; reply.status == 200; ++poll) {
            if (textAt(reply.body, "/status/state") == "DONE")
                return std::move(reply.body);
            m_backoff.wait(std::min(poll, 2), stop);
            TRY_ASSIGN(reply, call(pathOf(job), job.location, std::nullopt, stop));
        }
        return replyError(reply, doing);
    }

    /// Whoever stopped the run is waiting, so this is given one second.
    void cancel(const JobName& job) {
        std::stop_source deadline;
        const std::jthread timer([&](const std::stop_token& done) {
            pauseFor(std::chrono::seconds(1), done);
            deadline.request_stop();
        });
        std::ignore = call(pathOf(job) + "/cancel", job.location, json::object(), deadline.get_token());
    }

    Backoff m_backoff{settings.firstWait};
    AccessTokens m_tokens;
};

BigQueryApi::BigQueryApi(BigQuerySettings settings) : m_jobs(std::make_unique<Jobs>(std::move(settings))) {}

BigQueryApi::~BigQueryApi() = default;

tl::expected<QueryEstimate, SqlError> BigQueryApi::dryRun(std::string_view sql, const std::stop_token& stop) {
    const json configuration{{"dryRun", true}, {"query", {{"query", sql}, {"useLegacySql", false}}}};
    TRY_ASSIGN(const HttpReply reply,
               m_jobs->insert({.location = m_jobs->settings.location}, configuration, stop));
    if (reply.status != 200)
        return replyError(reply, "try the query");
    QueryEstimate result{parseInteger(textAt(reply.body, "/statistics/totalBytesProcessed")).value_or(0)};
    if (const auto fields = "/statistics/query/schema/fields"_json_pointer; reply.body.contains(fields))
        for (const json& field : reply.body[fields])
            result.columns.push_back({.name = textAt(field, "/name"), .typeName = ddlTypeOf(field)});
    return result;
}

tl::expected<void, SqlError> BigQueryApi::copy(const std::vector<PartitionCopy>& copies, std::string_view key,
                                               const std::stop_token& stop) {
    if (copies.empty())
        return {};
    TRY_ASSIGN(const std::string location, m_jobs->locationOf(copies.front(), stop));
    std::stop_source halt;
    const std::stop_callback onStop(stop, [&] { halt.request_stop(); });
    std::optional<SqlError> failure;
    std::atomic<std::size_t> done = 0;
    std::atomic<std::int64_t> abandoned = 0;
    const auto copyAt = [&](std::size_t i) {
        if (halt.stop_requested())
            return;
        if (auto copied = m_jobs->copyOne(copies[i], key, location, halt.get_token()))
            ++done;
        else if (copied.error().kind == SqlError::Kind::Cancelled)
            ++abandoned;
        else if (halt.request_stop())
            failure = std::move(copied.error());
    };
    parallelFor(copies.size(), copyAt, m_jobs->settings.parallelCopies);
    if (done == copies.size())
        return {};
    SqlError error = failure.value_or(stoppedError().value());
    if (done > 0)
        error.message +=
            fmt::format("\n{} of the {} partitions had already been replaced.", done.load(), copies.size());
    if (abandoned > 0)
        error.message +=
            fmt::format("\nBigQuery may still finish {} under way.", counted(abandoned, "copy", "copies"));
    return tl::unexpected(std::move(error));
}

} // namespace daybook
