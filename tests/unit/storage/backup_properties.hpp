#pragma once

#include <map>
#include <ranges>

#include "../core/property.hpp"
#include "storage/backup_reader.hpp"
#include "storage/bytes.hpp"
#include "storage/refusal.hpp"

namespace patchbay::testing {

using Files = std::map<std::string, std::string>;

/// Made once, since that is slow.
inline const storage::BackupKey& backup_key() {
  static const storage::BackupKey key("a passphrase");
  return key;
}

/// The files of a backup. Nothing if it is refused.
inline std::optional<Files> read_backup(std::string_view backup, Cuts cuts = Cuts::none) {
  const auto unlock = [](const std::string& salt) {
    storage::BackupKey key = backup_key();
    key.key.front() = static_cast<char>(key.key.front() + (salt == key.salt ? 0 : 1));
    return key;
  };
  Files files;
  storage::BackupReader reader(unlock, [&](const auto& file, std::string_view bytes, bool) {
    const std::filesystem::path name(file.name);
    require(name.is_relative() && !std::ranges::contains(name, ".."),
            "A file stays in the data directory.");
    files[file.name] += bytes;
  });
  try {
    feed_in_pieces(backup, cuts, [&](std::string_view piece) { reader.feed(piece); });
    reader.finish();
  } catch (const storage::Refusal&) {
    return std::nullopt;
  }
  return files;
}

/// A genuine backup, whose records are the lines of `text`.
inline std::string seal_lines(std::string_view text) {
  using namespace storage;
  std::string backup = std::string(backup_magic) + encode_u32(backup_format) + backup_key().salt;
  std::uint32_t number = 0;
  for (const auto line : text | std::views::split('\n')) {
    const std::string sealed =
        encrypt(backup_key().key, record_nonce(number++), std::string_view(line));
    backup += encode_u32(sealed.size()) + sealed;
  }
  return backup;
}

/// For any `bytes`: as a file they are refused. As genuine records they read the same in pieces of
/// any size, and if they are taken, they hold the database and its key.
inline void check_backup(std::string_view bytes) {
  require(!read_backup(bytes), "What was not made with the key is refused.");
  const std::string backup = seal_lines(bytes);
  const auto files = same_for_all_cuts([&](Cuts cuts) { return read_backup(backup, cuts); });
  require(!files || (files->contains("patchbay.db") && files->contains("secret.key")),
          "A backup holds the database and its key.");
}

}  // namespace patchbay::testing
