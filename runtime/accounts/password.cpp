#include "accounts/password.hpp"

#include <cstdint>
#include <format>

#include "core/crypto.hpp"
#include "core/limits.hpp"
#include "storage/cipher.hpp"

namespace patchbay::accounts {
namespace {

// Stored hashes were made with these. Whoever changes one must go on verifying the old form.
constexpr std::uint32_t passes = 5;
constexpr std::size_t salt_bytes = 16;
static_assert(storage::stretch_memory_kib * limits::kib <= limits::password_hash_bytes);

std::string to_unpadded_base64(std::string_view bytes) {
  std::string text = to_base64(bytes);
  std::erase(text, '=');
  return text;
}

std::string prefix() {
  return std::format("$argon2id$v=19$m={},t={},p=1$", storage::stretch_memory_kib, passes);
}

std::string hash_with_salt(std::string_view password, const std::string& salt) {
  const std::string digest = storage::stretch(std::string(password), salt, passes);
  return std::format("{}{}${}", prefix(), to_unpadded_base64(salt), to_unpadded_base64(digest));
}

/// Gives zeros if `hash` holds no salt.
std::string salt_of(std::string_view hash) {
  std::string salt;
  if (hash.starts_with(prefix())) {
    hash.remove_prefix(prefix().size());
    salt = from_base64(std::format("{}==", hash.substr(0, hash.find('$')))).value_or("");
  }
  salt.resize(salt_bytes);
  return salt;
}

}  // namespace

std::string hash_password(std::string_view password) {
  return hash_with_salt(password, random_bytes(salt_bytes));
}

bool verify_password(std::string_view password, std::string_view hash) {
  return secrets_equal(hash_with_salt(password, salt_of(hash)), hash);
}

}  // namespace patchbay::accounts
