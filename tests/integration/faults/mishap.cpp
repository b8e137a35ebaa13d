#include "mishap.h"

#include "ledger.h"
#include "support/interception.h"

#include <fmt/format.h>

namespace daybook::test {

namespace {

enum class Mishap { None, Error, Deadlock, LostBefore, LostAfter, Stop };

constexpr std::array mishapNames{"nothing",       "an error",     "a deadlock",
                                 "a loss before", "a loss after", "a stop"};

SqlResult suffer(Mishap mishap, const std::function<SqlResult()>& send, std::stop_source& stop) {
    switch (mishap) {
    case Mishap::Error: return injected(SqlError::Kind::Other);
    case Mishap::Deadlock: return injected(SqlError::Kind::Transient);
    case Mishap::LostAfter: std::ignore = send(); [[fallthrough]];
    case Mishap::LostBefore: return injected(SqlError::Kind::ConnectionLost);
    case Mishap::Stop: stop.request_stop(); [[fallthrough]];
    default: return send();
    }
}

} // namespace

RunRequest Dice::anyRequest() {
    const int kind = between(0, 7);
    const int first = between(0, 1) == 0 ? 1 : between(1, ledgerDays);
    const int last = between(0, 1) == 0 ? ledgerDays : between(first, ledgerDays);
    return {.command = kind < 3   ? Command::Run
                       : kind < 5 ? Command::Retry
                                  : Command::Backfill,
            .batchList = kind < 5 ? "" : dayList(first, last),
            .fullRefresh = kind == 1 || kind == 2,
            .preview = between(0, 1) == 0};
}

void Dice::runWithMishap(const TestProject& project, const RunRequest& request, const RunListener& listener) {
    const int mishap = between(0, mishapNames.size() - 1);
    const int statement = between(0, between(0, 1) == 0 ? 25 : 70);
    Workspace workspace = project.open(request.fullRefresh);
    const PreparedRun prepared = must(prepareRun(workspace, request));
    std::atomic<int> sent = 0;
    std::stop_source stop;
    workspace.connect = intercepted(workspace.connect, [&](std::string_view, const auto& send) {
        return suffer(sent++ == statement ? static_cast<Mishap>(mishap) : Mishap::None, send, stop);
    });
    const Outcome outcome = must(executeRun(workspace, prepared, listener, stop.get_token())).outcome;
    m_story += fmt::format("\n{} {}{}{}, with {} at statement {}: {}", commandName(request.command),
                           request.batchList, request.fullRefresh ? " --full-refresh" : "",
                           request.allowDelete ? " --allow-delete" : "", mishapNames.at(mishap), statement,
                           outcomeName(outcome));
}

} // namespace daybook::test
