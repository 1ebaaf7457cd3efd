#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

/// Ed25519 keys. Their files are PEM, as `openssl` writes them: another file is a `Refusal`.
namespace patchbay::board {

inline constexpr std::size_t public_key_bytes = 32;
inline constexpr std::size_t signature_bytes = 64;

struct PublicKey {
  std::string bytes;

  static PublicKey read(const std::filesystem::path& file);

  /// What people know it by: its first 8 bytes, in hexadecimal.
  [[nodiscard]] std::string id() const;

  [[nodiscard]] bool has_signed(std::string_view message, std::string_view signature) const;

  bool operator==(const PublicKey&) const = default;
};

class SigningKey {
 public:
  static SigningKey generate();
  static SigningKey read(const std::filesystem::path& file);

  [[nodiscard]] std::string private_pem() const;
  [[nodiscard]] std::string public_pem() const;
  [[nodiscard]] PublicKey public_key() const;
  [[nodiscard]] std::string sign(std::string_view message) const;

 private:
  explicit SigningKey(std::shared_ptr<EVP_PKEY> key) : key_(std::move(key)) {}

  std::shared_ptr<EVP_PKEY> key_;
};

}  // namespace patchbay::board
