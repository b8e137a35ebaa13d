#pragma once

#include "base/result.h"

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

namespace daybook {

/// The macros that have run into a template's limits during one load. Reaching a limit takes about a second,
/// so once a macro has done it for two nodes, the others that call it are given its error at once.
/// Safe from any thread.
class Runaways {
public:
    /// Any error of a node's render.
    void note(const Diagnostic& error);
    std::optional<Diagnostic> errorOf(const std::string& file, const std::string& macro) const;

private:
    mutable std::mutex m_mutex;
    std::atomic<bool> m_any = false;
    std::multimap<std::pair<std::string, std::string>, Diagnostic> m_errors;
};

} // namespace daybook
