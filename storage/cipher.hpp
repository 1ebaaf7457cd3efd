#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// AES-256-GCM, and keys for it. Any thread may call these.
namespace patchbay::storage {

inline constexpr std::size_t key_bytes = 32;
inline constexpr std::size_t nonce_bytes = 12;
inline constexpr std::size_t tag_bytes = 16;

/// Stored passwords and backups depend on it, so it cannot change.
inline constexpr std::uint32_t stretch_memory_kib = 7168;

std::string make_random(std::size_t count);

/// A key from a password, by Argon2id.
std::string stretch(std::string password, std::string salt, std::uint32_t passes);

/// Gives the ciphertext and its tag. A key must never be used twice with one nonce.
std::string encrypt(std::string_view key, std::string_view nonce, std::string_view text);

/// Gives nothing if `sealed` was made with another key or nonce, or was altered.
std::optional<std::string> decrypt(std::string_view key, std::string_view nonce,
                                   std::string_view sealed);

}  // namespace patchbay::storage
