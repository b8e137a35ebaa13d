#include "connection/cloud/private_key.h"

#include <openssl/decoder.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <memory>

namespace daybook {
namespace {

using PrivateKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

const unsigned char* unsignedBytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

PrivateKey readPrivateKey(std::string_view bytes, std::string_view passphrase) {
    EVP_PKEY* key = nullptr;
    const std::unique_ptr<OSSL_DECODER_CTX, decltype(&OSSL_DECODER_CTX_free)> decoder(
        OSSL_DECODER_CTX_new_for_pkey(&key, nullptr, nullptr, "RSA", EVP_PKEY_KEYPAIR, nullptr, nullptr),
        OSSL_DECODER_CTX_free);
    OSSL_DECODER_CTX_set_passphrase(decoder.get(), unsignedBytes(passphrase), passphrase.size());
    const unsigned char* data = unsignedBytes(bytes);
    std::size_t size = bytes.size();
    OSSL_DECODER_from_data(decoder.get(), &data, &size);
    return {key, EVP_PKEY_free};
}

} // namespace

std::optional<std::string> decryptedPem(std::string_view key, std::string_view passphrase) {
    const PrivateKey read = readPrivateKey(key, passphrase);
    const std::unique_ptr<BIO, decltype(&BIO_free)> memory(BIO_new(BIO_s_mem()), BIO_free);
    if (!read ||
        PEM_write_bio_PrivateKey(memory.get(), read.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1)
        return std::nullopt;
    std::string pem(BIO_ctrl_pending(memory.get()), '\0');
    BIO_read(memory.get(), pem.data(), static_cast<int>(pem.size()));
    return pem;
}

std::optional<std::string> signRs256(std::string_view text, std::string_view pem) {
    const PrivateKey key = readPrivateKey(pem, "");
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (!key || EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1)
        return std::nullopt;
    std::size_t size = EVP_PKEY_get_size(key.get());
    std::string signature(size, '\0');
    if (EVP_DigestSign(context.get(), reinterpret_cast<unsigned char*>(signature.data()), &size,
                       unsignedBytes(text), text.size()) != 1)
        return std::nullopt;
    return signature.substr(0, size);
}

} // namespace daybook
