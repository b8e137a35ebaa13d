#include "base/interruption.h"

#include "base/pause.h"

#include <atomic>
#include <csignal>

namespace daybook {
namespace {

std::atomic<bool> signalled = false;

void noteSignal(int number) {
    signalled = true;
    std::signal(number, SIG_DFL);
}

/// A signal handler may not request a stop itself, as that runs callbacks.
void watchForSignal(const std::stop_token& done, const std::stop_source& stop) {
    while (!done.stop_requested() && !signalled)
        pauseFor(std::chrono::milliseconds(20), done);
    if (signalled)
        stop.request_stop();
}

} // namespace

Interruption::Interruption() : m_watcher(watchForSignal, m_stop) {
    std::signal(SIGINT, noteSignal);
    std::signal(SIGTERM, noteSignal);
#ifdef SIGPIPE
    // A reader that goes away, as `head` does, must not end a run half way.
    std::signal(SIGPIPE, SIG_IGN);
#endif
}

} // namespace daybook
