#include "base/interruption.h"

#include <atomic>
#include <condition_variable>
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
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    while (!done.stop_requested() && !signalled)
        never.wait_for(lock, done, std::chrono::milliseconds(20), [] { return false; });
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
