#include "storage/vault.hpp"

#include "storage/cipher.hpp"
#include "storage/private_file.hpp"

namespace patchbay::storage {

Vault::Vault(const std::filesystem::path& data_directory) {
  const std::filesystem::path file = data_directory / vault_key_name;
  const std::optional<std::string> saved = read_private_file(file);
  if (saved && saved->size() == key_bytes) {
    key_ = *saved;
    return;
  }
  if (saved) {
    write_private_file(file.string() + ".damaged", *saved);
  }
  key_ = make_random(key_bytes);
  write_private_file(file, key_);
}

// A sealed secret is the nonce, the ciphertext and the tag, in that order.
std::string Vault::seal(std::string_view secret) const {
  const std::string nonce = make_random(nonce_bytes);
  return nonce + encrypt(key_, nonce, secret);
}

std::optional<std::string> Vault::open(std::string_view sealed) const {
  if (sealed.size() < nonce_bytes) {
    return std::nullopt;
  }
  return decrypt(key_, sealed.substr(0, nonce_bytes), sealed.substr(nonce_bytes));
}

}  // namespace patchbay::storage
