#include "base/secrets.h"
#include "base/text.h"
#include "dialect/bigquery/bigquery_session.h"
#include "engine/connection/account_key.h"
#include "engine/connection/loopback_http.h"
#include "support/recording.h"
#include "support/scratch.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <deque>

namespace daybook::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string fromBase64Url(std::string_view text) {
    return QByteArray::fromBase64(QByteArrayView(text).toByteArray(), QByteArray::Base64UrlEncoding)
        .toStdString();
}

bool isSignedByTheAccount(std::string_view token) {
    const std::string_view text = token.substr(0, token.rfind('.'));
    const std::string signature = fromBase64Url(token.substr(text.size() + 1));
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, accountKey());
    return json::parse(fromBase64Url(split(text, ".").at(1)))["iss"] == "robot@example.com" &&
           EVP_DigestVerify(context.get(), reinterpret_cast<const unsigned char*>(signature.data()),
                            signature.size(), reinterpret_cast<const unsigned char*>(text.data()),
                            text.size()) == 1;
}

/// The token endpoint and the jobs API. A job is done when it is first polled, unless `jobsEnd` is false.
struct FakeBigQuery {
    using Reply = LoopbackHttp::Reply;

    std::mutex mutex;
    int tokens = 0;
    std::string validToken;
    std::deque<int> faults;              ///< Statuses for the next calls to the jobs API.
    bool losesNextAnswer = false;        ///< The next job is made, but its caller is told 503.
    std::deque<std::string> jobFailures; ///< Reasons for the next jobs to end with.
    bool jobsEnd = true;
    std::map<std::string, json> jobs;
    std::vector<std::string> cancelled;
    int running = 0;
    int mostRunning = 0;
    std::function<void()> onPoll = [] {};

    Reply handle(const LoopbackHttp::Request& request) {
        const std::lock_guard lock(mutex);
        if (request.line == "POST /token") {
            if (request.body !=
                    "grant_type=refresh_token&refresh_token=1%2F%2Fr&client_id=app&client_secret=s%26s" &&
                !isSignedByTheAccount(split(request.body, "&assertion=").at(1)))
                return {400, {{"error_description", "Invalid JWT Signature."}}};
            validToken = fmt::format("access-token-{}", ++tokens);
            return {200, {{"access_token", validToken}}};
        }
        if (request.authorization != "Bearer " + validToken)
            return {401, {{"error", {{"message", "the token has expired"}}}}};
        if (!faults.empty())
            return {take(faults), {{"error", {{"message", "come back later"}}}}};
        if (request.line == "GET /bigquery/v2/projects/p/datasets/d")
            return {200, {{"location", "EU"}}};
        if (request.line == "POST /bigquery/v2/projects/p/jobs")
            return insert(json::parse(request.body));
        const std::string rest(split(request.line, "/jobs/").at(1));
        const std::string id = rest.substr(0, rest.find_first_of("/?"));
        if (!rest.ends_with("?location=EU") || !jobs.contains(id))
            return {404, json::object()};
        return request.line.starts_with("POST") ? (cancelled.push_back(id), Reply{200, json::object()})
                                                : poll(jobs[id]);
    }

    template <class T>
    static T take(std::deque<T>& queue) {
        T first = queue.front();
        queue.pop_front();
        return first;
    }

    Reply insert(json job) {
        if (job["configuration"].value("dryRun", false))
            return {
                200,
                json::parse(
                    R"({"statistics": {"totalBytesProcessed": "5000000000", "query": {"schema": {"fields": [
                {"name": "id", "type": "INTEGER"},
                {"name": "items", "type": "RECORD", "mode": "REPEATED", "fields": [{"name": "price", "type": "FLOAT"},
                    {"name": "order", "type": "RANGE", "rangeElementType": {"type": "DATE"}}]}]}}}})")};
        job["status"]["state"] = "RUNNING";
        if (!jobs.emplace(job["jobReference"]["jobId"], job).second)
            return {409, json::object()};
        mostRunning = std::max(mostRunning, ++running);
        return {std::exchange(losesNextAnswer, false) ? 503 : 200, job};
    }

    Reply poll(json& job) {
        onPoll();
        if (jobsEnd && job["status"]["state"] != "DONE") {
            --running;
            job["status"]["state"] = "DONE";
            if (!jobFailures.empty())
                job["status"]["errorResult"] = {{"reason", take(jobFailures)},
                                                {"message", "the job went wrong"}};
        }
        return {200, job};
    }
};

class BigQueryRest : public testing::Test {
protected:
    BigQueryRest() {
        folder.write("key.json", json{{"client_email", "robot@example.com"},
                                      {"private_key", accountKeyPem()},
                                      {"token_uri", server.url() + "/token"}}
                                     .dump());
    }

    static std::vector<PartitionCopy> days(int count) {
        std::vector<PartitionCopy> copies;
        for (int day = 1; day <= count; ++day)
            copies.push_back({"example.com:p.d.stage", "p.d.売上", fmt::format("202404{:02}", day)});
        return copies;
    }

    FakeBigQuery fake;
    LoopbackHttp server{[this](const auto& request) { return fake.handle(request); }};
    Scratch folder;
    BigQuerySettings settings{.project = "p",
                              .location = "EU",
                              .endpoint = server.url(),
                              .keyFile = folder.path("key.json"),
                              .gcloud = folder.path("gcloud").string(),
                              .parallelCopies = 3,
                              .firstWait = std::chrono::milliseconds(1)};
};

TEST_F(BigQueryRest, CopiesEachPartitionWithAJobAFewAtATime) {
    must(BigQueryApi(settings).copy(days(9), "run", {}));
    ASSERT_EQ(fake.jobs.size(), 9U);
    EXPECT_EQ(fake.jobs.begin()->second["configuration"],
              json::parse(R"({"copy": {"writeDisposition": "WRITE_TRUNCATE",
        "sourceTable": {"projectId": "example.com:p", "datasetId": "d", "tableId": "stage$20240401"},
        "destinationTable": {"projectId": "p", "datasetId": "d", "tableId": "売上$20240401"}}})"));
    EXPECT_LE(fake.mostRunning, 3);
    EXPECT_EQ(fake.running, 0);
    EXPECT_EQ(fake.tokens, 1);
    EXPECT_EQ(maskSecrets(fake.validToken), "*****");
}

TEST_F(BigQueryRest, BacksOffFromRateLimitsAndOutagesButNotForEver) {
    fake.faults = {429, 503, 429};
    must(BigQueryApi(settings).copy(days(1), "run", {}));
    fake.faults.assign(50, 503);
    EXPECT_THAT(BigQueryApi(settings).dryRun("select 1", {}).error().message, HasSubstr("come back later"));
    EXPECT_EQ(fake.faults.size(), 43U);
}

TEST_F(BigQueryRest, ALostAnswerOrARepeatedCallMakesNoSecondJob) {
    fake.losesNextAnswer = true;
    BigQueryApi api(settings);
    must(api.copy(days(1), "run", {}));
    must(api.copy(days(1), "run", {}));
    EXPECT_EQ(fake.jobs.size(), 1U);
    must(api.copy(days(1), "another run", {}));
    EXPECT_EQ(fake.jobs.size(), 2U);
}

TEST_F(BigQueryRest, WithoutALocationJobsAreFoundInTheirDatasets) {
    settings.location.clear();
    fake.losesNextAnswer = true;
    must(BigQueryApi(settings).copy(days(2), "run", {}));
    EXPECT_EQ(fake.running, 0);
}

TEST_F(BigQueryRest, SignsInWithWhatTheProfileHolds) {
    using Keys = decltype(Target::keys);
    const std::string key = folder.read("key.json");
    for (Keys keys : {Keys{{"keyfile_json.client_email", "robot@example.com"},
                           {"keyfile_json.private_key", replaceAll(accountKeyPem(), "\n", "\\n")},
                           {"keyfile_json.token_uri", server.url() + "/token"}},
                      Keys{{"keyfile_json", key}},
                      Keys{{"keyfile_json", QByteArray::fromStdString(key).toBase64().toStdString()}},
                      Keys{{"method", "oauth-secrets"},
                           {"refresh_token", "1//r"},
                           {"client_id", "app"},
                           {"client_secret", "s&s"},
                           {"token_uri", server.url() + "/token"}}}) {
        keys.insert({{"method", "service-account-json"}, {"project", "p"}, {"api_endpoint", server.url()}});
        settings.keyFile = bigQuerySettings({.keys = keys}).keyFile;
        EXPECT_EQ(must(BigQueryApi(settings).dryRun("select 1", {})).bytes, 5'000'000'000);
    }
    EXPECT_EQ(fake.tokens, 4);
}

TEST_F(BigQueryRest, RenewsATokenThatHasExpired) {
    BigQueryApi api(settings);
    must(api.dryRun("select 1", {}));
    fake.validToken = "a later one";
    must(api.copy(days(1), "run", {}));
    EXPECT_EQ(fake.tokens, 2);
}

TEST_F(BigQueryRest, AJobThatIsDoneWithAnErrorFailsAndStartsNoOther) {
    fake.jobFailures = {"invalid"};
    settings.parallelCopies = 1;
    const auto copied = BigQueryApi(settings).copy(days(3), "run", {});
    ASSERT_FALSE(copied);
    EXPECT_EQ(copied.error().message, "cannot copy the partition 20240401 of p.d.売上: the job went wrong");
    EXPECT_EQ(fake.jobs.size(), 1U);
}

TEST_F(BigQueryRest, AJobThatMetARateLimitIsMadeAgainUnderAnotherId) {
    fake.jobFailures = {"rateLimitExceeded"};
    must(BigQueryApi(settings).copy(days(1), "run", {}));
    EXPECT_EQ(fake.jobs.size(), 2U);
}

TEST_F(BigQueryRest, StopCancelsTheJobUnderWay) {
    std::stop_source stop;
    fake.jobsEnd = false;
    fake.onPoll = [&] { stop.request_stop(); };
    settings.parallelCopies = 1;
    const SqlError error = BigQueryApi(settings).copy(days(3), "run", stop.get_token()).error();
    EXPECT_EQ(error.kind, SqlError::Kind::Cancelled);
    EXPECT_THAT(error.message, HasSubstr("may still finish 1 copy"));
    const std::lock_guard lock(fake.mutex);
    ASSERT_EQ(fake.jobs.size(), 1U);
    EXPECT_THAT(fake.cancelled, testing::ElementsAre(fake.jobs.begin()->first));
}

TEST_F(BigQueryRest, ADryRunGivesBytesAndColumns) {
    const QueryEstimate estimate = must(BigQueryApi(settings).dryRun("select 1", {}));
    EXPECT_EQ(estimate.bytes, 5'000'000'000);
    EXPECT_EQ(
        joinMapped(estimate.columns, ", ", [](const ResultColumn& c) { return c.name + " " + c.typeName; }),
        "id INT64, items ARRAY<STRUCT<price FLOAT64, `order` RANGE<DATE>>>");
}

TEST_F(BigQueryRest, AFileThatIsNoKeyIsNamed) {
    folder.write("key.json", "[1, 2");
    EXPECT_THAT(BigQueryApi(settings).dryRun("select 1", {}).error().message,
                HasSubstr("key.json is not a service account's JSON key"));
}

TEST_F(BigQueryRest, WithoutAKeyGcloudGivesTheToken) {
    settings.keyFile.clear();
    EXPECT_THAT(BigQueryApi(settings).dryRun("select 1", {}).error().message,
                HasSubstr("gcloud is not installed"));
    folder.write("gcloud", "#!/bin/sh\necho \"token-of-$2\"\n");
    std::filesystem::permissions(folder.path("gcloud"), std::filesystem::perms::owner_all);
    fake.validToken = "token-of-application-default";
    EXPECT_TRUE(BigQueryApi(settings).dryRun("select 1", {}));
}

TEST_F(BigQueryRest, AConnectionKeepsToTheByteLimitAndToItsZone) {
    Recording odbc;
    std::vector<std::string> zones;
    const auto connect = [&](const std::string& limit) {
        return must(connectBigQuery({.keys = {{"maximum_bytes_billed", limit}}},
                                    std::make_shared<BigQueryApi>(settings),
                                    [&](std::string_view zone, std::stop_token stop) {
                                        zones.emplace_back(zone);
                                        return odbc.connector()(Access::Write, stop);
                                    },
                                    {}));
    };
    EXPECT_THAT(connect("4999999999")->execute("select 1").error().message,
                HasSubstr("maximum_bytes_billed"));
    const auto connection = connect("5000000000");
    must(connection->execute(std::string(bigQuerySetZone) + "'Asia/Tokyo'"));
    must(connection->execute("select 2"));
    EXPECT_THAT(odbc.statements(), testing::ElementsAre("select 2"));
    EXPECT_THAT(zones, testing::ElementsAre("UTC", "UTC", "Asia/Tokyo"));
}

} // namespace
} // namespace daybook::test
