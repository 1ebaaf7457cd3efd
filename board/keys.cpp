#include "board/keys.hpp"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include <boost/algorithm/hex.hpp>
#include <format>

#include "storage/bytes.hpp"
#include "storage/draft_file.hpp"
#include "storage/private_file.hpp"
#include "storage/refusal.hpp"

namespace patchbay::board {
namespace {

using storage::raw;
using Key = std::shared_ptr<EVP_PKEY>;
using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Context = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;

void check(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error("OpenSSL failed to work with a signing key.");
  }
}

Key read_key(const std::filesystem::path& file, std::string_view kind,
             decltype(&PEM_read_bio_PUBKEY) parse) {
  const auto pem = storage::read_private_file(file);
  if (!pem) {
    storage::throw_file_error("read", file, ENOENT);
  }
  const Bio input(BIO_new_mem_buf(pem->data(), static_cast<int>(pem->size())), BIO_free);
  Key key(parse(input.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  if (!key || EVP_PKEY_is_a(key.get(), "ED25519") != 1) {
    throw storage::Refusal(std::format(
        R"({} is not a {} Ed25519 key in PEM, as "patchbay firmware keygen" writes it.)",
        file.string(), kind));
  }
  return key;
}

PublicKey public_half(const Key& key) {
  std::string bytes(public_key_bytes, '\0');
  std::size_t size = bytes.size();
  check(EVP_PKEY_get_raw_public_key(key.get(), raw(bytes), &size) == 1);
  return {bytes};
}

template <class Write>
std::string to_pem(Write write) {
  const Bio output(BIO_new(BIO_s_mem()), BIO_free);
  check(output && write(output.get()) == 1);
  char* text = nullptr;
  const std::size_t size = BIO_get_mem_data(output.get(), &text);
  return {text, size};
}

}  // namespace

PublicKey PublicKey::read(const std::filesystem::path& file) {
  return public_half(read_key(file, "public", PEM_read_bio_PUBKEY));
}

std::string PublicKey::id() const {
  return boost::algorithm::hex_lower(bytes.substr(0, 8));
}

bool PublicKey::has_signed(std::string_view message, std::string_view signature) const {
  const Key key(EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, raw(bytes), bytes.size()),
                EVP_PKEY_free);
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return key && context &&
         EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), raw(signature), signature.size(), raw(message),
                          message.size()) == 1;
}

SigningKey SigningKey::generate() {
  Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free);
  check(key != nullptr);
  return SigningKey(std::move(key));
}

SigningKey SigningKey::read(const std::filesystem::path& file) {
  return SigningKey(read_key(file, "private", PEM_read_bio_PrivateKey));
}

std::string SigningKey::private_pem() const {
  return to_pem([this](BIO* output) {
    return PEM_write_bio_PrivateKey(output, key_.get(), nullptr, nullptr, 0, nullptr, nullptr);
  });
}

std::string SigningKey::public_pem() const {
  return to_pem([this](BIO* output) { return PEM_write_bio_PUBKEY(output, key_.get()); });
}

PublicKey SigningKey::public_key() const {
  return public_half(key_);
}

std::string SigningKey::sign(std::string_view message) const {
  std::string signature(signature_bytes, '\0');
  std::size_t size = signature.size();
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  check(context && EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
        EVP_DigestSign(context.get(), raw(signature), &size, raw(message), message.size()) == 1);
  return signature;
}

}  // namespace patchbay::board
