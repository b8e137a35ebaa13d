#pragma once

#include <string>
#include <string_view>

namespace daybook {

/// Marks a value that this process must never show or store. Safe from any thread.
void registerSecret(std::string_view value);

/// The text with each registered secret replaced by asterisks. Everything shown or stored passes through it.
std::string maskSecrets(std::string text);

} // namespace daybook
