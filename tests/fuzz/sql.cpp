#include "check.h"
#include "sql/proof.h"
#include "sql/scanner.h"

using namespace daybook::sql;

void fuzz(std::string_view input) {
    for (const Flavour flavour :
         {Flavour::Postgres, Flavour::Sqlite, Flavour::MySql, Flavour::Snowflake, Flavour::BigQuery}) {
        std::size_t end = 0;
        Scanner scanner(input, flavour);
        while (const auto token = scanner.next()) {
            check(token->offset >= end && !token->text.empty() &&
                  input.substr(token->offset).starts_with(token->text));
            end = token->end();
            if (token->isName())
                check(unquoted(*token).size() <= token->text.size());
        }
        const std::string_view bare = withoutTerminator(input, flavour);
        check(input.starts_with(bare));
        // On MySQL, two minus signs become a comment once nothing follows them.
        check(bare.ends_with("--") || normalised(bare, flavour) == normalised(input, flavour));
        for (const std::string_view statement : splitStatements(input, flavour))
            check(!statement.empty());
        static_cast<void>(onlyReads(input, flavour));
        static_cast<void>(prove({.select = std::string(input),
                                 .flavour = flavour,
                                 .filtered = {{"input", "at"}},
                                 .eventTime = "at"}));
    }
}
