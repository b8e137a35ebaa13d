#include "jinja/python/budget.h"

#include "base/text.h"
#include "jinja/python/error.h"

namespace daybook::jinja {
namespace {

constexpr std::int64_t stepsBetweenChecks = 2048;

[[noreturn]] void refuse(std::string message) {
    throw Error{{.message = std::move(message), .hint = "Look for a loop or a macro that never ends."}};
}

} // namespace

thread_local constinit Budget Budget::current;

Budget::Scope::Scope(const Options& options) : m_outermost(!current.m_options) {
    if (!m_outermost)
        return;
    current = {};
    current.m_options = &options;
}

Budget::Scope::~Scope() {
    if (m_outermost)
        current.m_options = nullptr;
}

Budget::Call::Call() {
    const int limit = current.m_options->limits.callDepth;
    if (current.m_calls >= limit)
        refuse(fmt::format("Macro calls are nested more than {} deep", limit));
    ++current.m_calls;
}

void Budget::check() {
    if (m_options) {
        const Limits& limits = m_options->limits;
        if (m_options->stop.stop_requested())
            raise("Stopped");
        if (m_steps > limits.steps)
            refuse(fmt::format("The template takes more than {}", counted(limits.steps, "step")));
        if (m_heldBytes > static_cast<std::int64_t>(limits.memoryBytes))
            refuse(fmt::format("The template uses more than {} MB of memory", limits.memoryBytes >> 20));
    }
    m_nextCheck = m_steps + stepsBetweenChecks;
}

void Budget::refuseDepth() {
    refuse(fmt::format("Expressions, blocks and macro calls are nested more than {} deep", maxLevels));
}

void Budget::requireText(std::size_t bytes, std::size_t times) {
    if (!current.m_options || times == 0)
        return;
    const std::size_t limit = current.m_options->limits.textBytes;
    if (bytes > limit / times)
        refuse(fmt::format("The template makes a text of more than {}",
                           counted(static_cast<std::int64_t>(limit), "byte")));
}

void Budget::requireItems(std::size_t count, std::size_t times) {
    if (!current.m_options || times == 0)
        return;
    const std::size_t limit = current.m_options->limits.memoryBytes / (4 * sizeof(Value));
    if (count > limit / times)
        refuse(fmt::format("The template makes a list of more than {}",
                           counted(static_cast<std::int64_t>(limit), "item")));
}

} // namespace daybook::jinja
