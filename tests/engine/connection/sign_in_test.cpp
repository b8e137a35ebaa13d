#include "base/files.h"
#include "base/secrets.h"
#include "base/text.h"
#include "dialect/bigquery/bigquery_session.h"
#include "dialect/snowflake/snowflake_session.h"
#include "dialect/warehouse_types.h"
#include "engine/connection/account_key.h"
#include "engine/connection/loopback_http.h"
#include "support/scratch.h"

#include <gmock/gmock.h>

namespace daybook::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using ProfileKeys = decltype(Target::keys);

std::string snowflakeString(ProfileKeys keys) {
    keys.insert({{"account", "org-my_acct"}, {"user", "u"}, {"odbc_driver", "SF"}});
    const auto text = snowflakeConnectionString({.type = "snowflake", .keys = keys}, {});
    return text ? *text : text.error().message;
}

std::string bigQueryString(ProfileKeys keys, std::string_view zone = "UTC") {
    keys.insert({{"project", "p"}, {"odbc_driver", "BQ"}});
    const auto text = bigQueryConnectionString({.type = "bigquery", .keys = keys}, zone);
    return text ? *text : text.error().message;
}

/// What a driver finds in the file that a keyword names.
std::string fileNamed(const std::string& connectionString, const std::string& keyword) {
    return must(readTextFile(split(split(connectionString, keyword + "=").at(1), ";").front()));
}

TEST(SnowflakeSignIn, BecomesAConnectionString) {
    const std::string start = "Driver={SF};server=org-my-acct.snowflakecomputing.com;uid=u;";
    EXPECT_EQ(snowflakeString({{"password", "a;b}"}, {"role", "r"}, {"warehouse", "w"}}),
              start + "pwd={a;b}}};warehouse=w;role=r");
    EXPECT_EQ(snowflakeString({{"private_key_path", "/k.p8"}, {"private_key_passphrase", "s"}}),
              start + "AUTHENTICATOR=SNOWFLAKE_JWT;PRIV_KEY_FILE=/k.p8;PRIV_KEY_FILE_PWD=s");
    EXPECT_EQ(snowflakeString({{"authenticator", "externalbrowser"}}),
              start + "AUTHENTICATOR=externalbrowser;CLIENT_STORE_TEMPORARY_CREDENTIAL=true");
    for (const char* authenticator : {"oauth", "jwt"})
        EXPECT_EQ(snowflakeString({{"authenticator", authenticator}, {"token", "t"}}),
                  start + "AUTHENTICATOR=oauth;token=t");
    EXPECT_EQ(snowflakeString({{"proxy_host", "gate"}, {"proxy_port", "3128"}}), start + "proxy=gate:3128");
}

TEST(SnowflakeSignIn, AKeyInTheProfileReachesTheDriverInAFileOnNoDisk) {
    for (const std::string passphrase : {"", "open sesame"}) {
        const std::string pem = accountKeyPem(passphrase);
        for (const std::string& key : {pem, replaceAll(split(pem, "-----").at(2), "\n", "")}) {
            const std::string text =
                snowflakeString({{"private_key", key}, {"private_key_passphrase", passphrase}});
            EXPECT_THAT(text, testing::ContainsRegex("=SNOWFLAKE_JWT;PRIV_KEY_FILE=/proc/self/fd/[0-9]+$"));
            EXPECT_EQ(fileNamed(text, "PRIV_KEY_FILE"), accountKeyPem());
            EXPECT_EQ(std::filesystem::status(split(text, "=").back()).permissions(),
                      std::filesystem::perms::owner_read);
        }
    }
}

TEST(SnowflakeSignIn, AKeyThatCannotBeReadIsRefused) {
    EXPECT_EQ(snowflakeString({{"private_key", "no key"}}), "private_key cannot be read");
    EXPECT_EQ(snowflakeString({{"private_key", accountKeyPem("secret")}}), "private_key cannot be read");
    EXPECT_THAT(snowflakeString({{"private_key", "k"}, {"private_key_path", "k"}}), HasSubstr("both"));
}

TEST(SnowflakeSignIn, ARefreshTokenIsExchanged) {
    const LoopbackHttp server([](const LoopbackHttp::Request& request) -> LoopbackHttp::Reply {
        if (request.line == "POST /oauth/token-request" && request.authorization == "Basic aWQ6c2VjcmV0" &&
            request.body == "grant_type=refresh_token&refresh_token=ver%3A1%2Bx")
            return {200, {{"access_token", "short-lived"}}};
        return {400, {{"error", "invalid_grant"}, {"message", "The refresh token is invalid."}}};
    });
    ProfileKeys keys{{"authenticator", "oauth"},
                     {"token", "ver:1+x"},
                     {"oauth_client_id", "id"},
                     {"oauth_client_secret", "secret"},
                     {"protocol", "http"},
                     {"host", "127.0.0.1"},
                     {"port", std::string(split(server.url(), ":").back())}};
    EXPECT_THAT(snowflakeString(keys), testing::EndsWith("AUTHENTICATOR=oauth;token=short-lived"));
    EXPECT_EQ(maskSecrets("short-lived"), "*****");
    keys["token"] = "expired";
    EXPECT_EQ(snowflakeString(keys), "cannot sign in to Snowflake: The refresh token is invalid.");
}

TEST(BigQuerySignIn, BecomesAConnectionString) {
    EXPECT_EQ(bigQueryString({{"method", "service-account"},
                              {"keyfile", "/k.json"},
                              {"location", "EU"},
                              {"maximum_bytes_billed", "500"}},
                             "Asia/Tokyo"),
              "Driver={BQ};SQLDialect=1;QueryProperties=time_zone=Asia/Tokyo;Catalog=p;OAuthMechanism=0;"
              "KeyFilePath=/k.json;SessionLocation=EU;MaximumBytesBilled=500");
    EXPECT_EQ(bigQueryString({{"method", "oauth"}, {"api_endpoint", "https://example.com"}}),
              "Driver={BQ};SQLDialect=1;Catalog=p;OAuthMechanism=3;"
              "PrivateServiceConnectUris=BIGQUERY=https://example.com");
}

TEST(BigQuerySignIn, SecretsStayOutOfTheConnectionStringWhichTheDriverMayLog) {
    const std::string user = bigQueryString({{"method", "oauth-secrets"},
                                             {"refresh_token", "hidden"},
                                             {"client_id", "app"},
                                             {"client_secret", "hidden"}});
    EXPECT_THAT(user, testing::AllOf(HasSubstr("OAuthMechanism=1"), Not(HasSubstr("hidden"))));
    EXPECT_EQ(nlohmann::json::parse(fileNamed(user, "KeyFilePath"))["refresh_token"], "hidden");
    EXPECT_TRUE(isSecretKey("keyfile_json"));
}

TEST(BigQuerySignIn, AKeyFileMayHaveASemicolonInItsPath) {
    Scratch folder;
    folder.write("a;b.json", "{}");
    EXPECT_EQ(fileNamed(bigQueryString(
                            {{"method", "service-account"}, {"keyfile", folder.path("a;b.json").string()}}),
                        "KeyFilePath"),
              "{}");
}

TEST(BigQuerySignIn, WhatCannotWorkIsRefusedByName) {
    EXPECT_THAT(bigQueryString({{"method", "external-oauth-wif"}}), HasSubstr("'external-oauth-wif'"));
    EXPECT_THAT(bigQueryString({{"method", "oauth-secrets"}, {"token", "t"}}),
                HasSubstr("needs a refresh_token"));
    EXPECT_THAT(bigQueryString({{"method", "service-account-json"}, {"keyfile_json", "[1"}}),
                HasSubstr("keyfile_json is not"));
}

} // namespace
} // namespace daybook::test
