#pragma once

#include <thread>

namespace daybook {

/// Turns Ctrl-C and SIGTERM into a stop request while it lives. A second one ends the process at once.
class Interruption {
public:
    Interruption();

    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::jthread m_watcher;
};

} // namespace daybook
