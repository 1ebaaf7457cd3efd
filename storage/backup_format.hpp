#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/cipher.hpp"
#include "storage/database.hpp"
#include "storage/vault.hpp"

/// A backup is the magic, the format's number and the salt, and then records: each a length and so
/// many encrypted bytes. The first record is the summary, and the rest are its files, in order.
namespace patchbay::storage {

inline constexpr std::string_view backup_magic = "PBBACKUP";
inline constexpr std::uint32_t backup_format = 1;
inline constexpr std::size_t backup_salt_bytes = 16;
inline constexpr std::size_t backup_header_bytes = backup_magic.size() + 4 + backup_salt_bytes;

/// The most that a record holds before it is encrypted.
inline constexpr std::size_t record_bytes = 256 << 10;

inline constexpr std::string_view tls_folder_name = "tls";

struct BackupFile {
  std::string name;  ///< Its path in the data directory.
  std::int64_t bytes = 0;
};
BOOST_DESCRIBE_STRUCT(BackupFile, (), (name, bytes))

struct BackupSummary {
  std::int64_t created_at_ms = 0;
  std::string version;
  std::vector<BackupFile> files;

  [[nodiscard]] std::int64_t bytes() const;
};
BOOST_DESCRIBE_STRUCT(BackupSummary, (), (created_at_ms, version, files))

/// It must encrypt no more than one backup, since the records' numbers are the nonces.
struct BackupKey {
  /// Slow, and takes `stretch_memory_kib`.
  explicit BackupKey(std::string passphrase, std::string salt = make_random(backup_salt_bytes));

  std::string salt;
  std::string key;
};

std::string record_nonce(std::uint32_t number);

/// Whether a backup holds the file at this path in the data directory.
bool is_backed_up(const std::filesystem::path& name);

}  // namespace patchbay::storage
