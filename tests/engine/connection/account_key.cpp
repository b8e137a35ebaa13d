#include "engine/connection/account_key.h"

#include <openssl/pem.h>

#include <memory>

namespace daybook::test {

EVP_PKEY* accountKey() {
    static const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_RSA_gen(1024), EVP_PKEY_free);
    return key.get();
}

std::string accountKeyPem(const std::string& passphrase) {
    const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
    PEM_write_bio_PKCS8PrivateKey(memory.get(), accountKey(),
                                  passphrase.empty() ? nullptr : EVP_aes_256_cbc(), passphrase.c_str(),
                                  static_cast<int>(passphrase.size()), nullptr, nullptr);
    std::string pem(BIO_pending(memory.get()), '\0');
    BIO_read(memory.get(), pem.data(), static_cast<int>(pem.size()));
    return pem;
}

} // namespace daybook::test
