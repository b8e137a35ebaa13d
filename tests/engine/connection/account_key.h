#pragma once

#include <openssl/evp.h>

#include <string>

namespace daybook::test {

/// An RSA key that is made once for the test program.
EVP_PKEY* accountKey();

/// The key as PKCS #8, encrypted if there is a passphrase.
std::string accountKeyPem(const std::string& passphrase = {});

} // namespace daybook::test
