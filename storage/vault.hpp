#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace patchbay::storage {

inline constexpr std::string_view vault_key_name = "secret.key";

/// Encrypts secrets with AES-256-GCM under `secret.key`. Any thread may use it.
class Vault {
 public:
  /// Reads the key in `data_directory`. If there is none it makes one, and likewise if the file is
  /// damaged, which is then kept as `secret.key.damaged`.
  explicit Vault(const std::filesystem::path& data_directory);

  [[nodiscard]] std::string seal(std::string_view secret) const;

  /// Gives nothing if `sealed` was made under another key, or was altered.
  [[nodiscard]] std::optional<std::string> open(std::string_view sealed) const;

 private:
  std::string key_;
};

}  // namespace patchbay::storage
