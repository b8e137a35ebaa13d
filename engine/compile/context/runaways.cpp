#include "compile/context/runaways.h"

namespace daybook {

void Runaways::note(const Diagnostic& error) {
    constexpr std::string_view lead = "in macro ";
    if (!error.message.starts_with("The template ") || error.trace.empty() ||
        !error.trace[0].starts_with(lead))
        return;
    const std::string macro = error.trace[0].substr(lead.size(), error.trace[0].find(',') - lead.size());
    const std::scoped_lock lock(m_mutex);
    m_errors.emplace(std::pair(error.file, macro), error)->second.trace.clear();
    m_any = true;
}

std::optional<Diagnostic> Runaways::errorOf(const std::string& file, const std::string& macro) const {
    if (!m_any)
        return std::nullopt;
    const std::scoped_lock lock(m_mutex);
    const auto [first, last] = m_errors.equal_range({file, macro});
    return std::distance(first, last) >= 2 ? std::optional(first->second) : std::nullopt;
}

} // namespace daybook
