#include "storage/cipher.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/params.h>
#include <openssl/rand.h>

#include <array>
#include <memory>

#include "storage/bytes.hpp"
#include "storage/error.hpp"

namespace patchbay::storage {
namespace {

void check(bool succeeded) {
  if (!succeeded) {
    throw StorageError("OpenSSL failed to make a key, or to encrypt or decrypt.");
  }
}

/// One message's pass through AES-256-GCM.
class Cipher {
 public:
  enum Direction : int { decrypting = 0, encrypting = 1 };

  Cipher(std::string_view key, std::string_view nonce, Direction direction) {
    check(context_ && EVP_CipherInit_ex2(context_.get(), EVP_aes_256_gcm(), raw(key), raw(nonce),
                                         direction, nullptr) == 1);
  }

  /// The result has room for the tag.
  std::string transform(std::string_view bytes) {
    std::string result(bytes.size() + tag_bytes, '\0');
    int size = static_cast<int>(bytes.size());
    check(EVP_CipherUpdate(context_.get(), raw(result), &size, raw(bytes), size) == 1);
    result.resize(bytes.size());
    return result;
  }

  std::string make_tag() {
    std::string tag(tag_bytes, '\0');
    check(finish() && exchange_tag(EVP_CTRL_AEAD_GET_TAG, tag));
    return tag;
  }

  bool verify_tag(std::string tag) { return exchange_tag(EVP_CTRL_AEAD_SET_TAG, tag) && finish(); }

 private:
  bool exchange_tag(int operation, std::string& tag) {
    return EVP_CIPHER_CTX_ctrl(context_.get(), operation, tag_bytes, tag.data()) == 1;
  }

  bool finish() {
    // GCM holds no bytes back.
    unsigned char unused = 0;
    int size = 0;
    return EVP_CipherFinal_ex(context_.get(), &unused, &size) == 1;
  }

  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free};
};

}  // namespace

std::string make_random(std::size_t count) {
  std::string bytes(count, '\0');
  check(RAND_priv_bytes(raw(bytes), static_cast<int>(count)) == 1);
  return bytes;
}

std::string stretch(std::string password, std::string salt, std::uint32_t passes) {
  const std::unique_ptr<EVP_KDF, decltype(&EVP_KDF_free)> algorithm(
      EVP_KDF_fetch(nullptr, "ARGON2ID", nullptr), EVP_KDF_free);
  const std::unique_ptr<EVP_KDF_CTX, decltype(&EVP_KDF_CTX_free)> context(
      EVP_KDF_CTX_new(algorithm.get()), EVP_KDF_CTX_free);
  std::uint32_t memory_kib = stretch_memory_kib;
  const std::array parameters{
      OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_PASSWORD, password.data(), password.size()),
      OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_SALT, salt.data(), salt.size()),
      OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ARGON2_MEMCOST, &memory_kib),
      OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ITER, &passes),
      OSSL_PARAM_construct_end(),
  };
  std::string key(key_bytes, '\0');
  check(context && EVP_KDF_derive(context.get(), raw(key), key.size(), parameters.data()) == 1);
  return key;
}

std::string encrypt(std::string_view key, std::string_view nonce, std::string_view text) {
  Cipher cipher(key, nonce, Cipher::encrypting);
  std::string sealed = cipher.transform(text);
  sealed += cipher.make_tag();
  return sealed;
}

std::optional<std::string> decrypt(std::string_view key, std::string_view nonce,
                                   std::string_view sealed) {
  if (sealed.size() < tag_bytes) {
    return std::nullopt;
  }
  const std::size_t tag_start = sealed.size() - tag_bytes;
  Cipher cipher(key, nonce, Cipher::decrypting);
  std::string text = cipher.transform(sealed.substr(0, tag_start));
  if (!cipher.verify_tag(std::string(sealed.substr(tag_start)))) {
    return std::nullopt;
  }
  return text;
}

}  // namespace patchbay::storage
