#include "base/secrets.h"

#include "base/text.h"

#include <mutex>
#include <set>
#include <shared_mutex>

namespace daybook {
namespace {

/// A secret that contains another has to be masked before it.
struct LongestFirst {
    bool operator()(const std::string& a, const std::string& b) const {
        return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
};

std::shared_mutex secretsMutex;
std::set<std::string, LongestFirst> secrets;

} // namespace

void registerSecret(std::string_view value) {
    if (trim(value).empty())
        return;
    const std::unique_lock lock(secretsMutex);
    secrets.emplace(value);
    secrets.insert(replaceAll(value, "'", "''")); // as it stands in a SQL literal
}

std::string maskSecrets(std::string text) {
    const std::shared_lock lock(secretsMutex);
    for (const std::string& secret : secrets)
        if (text.find(secret) != std::string::npos)
            text = replaceAll(text, secret, "*****");
    return text;
}

} // namespace daybook
