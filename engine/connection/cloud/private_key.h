#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace daybook {

/// A key in PEM or DER, as unencrypted PKCS #8 in PEM. Nullopt if it is no key, or the passphrase is wrong.
std::optional<std::string> decryptedPem(std::string_view key, std::string_view passphrase);

/// Nullopt if `pem` is no RSA key.
std::optional<std::string> signRs256(std::string_view text, std::string_view pem);

} // namespace daybook
