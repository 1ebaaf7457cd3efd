#pragma once

#include <filesystem>
#include <string>

#include "storage/backup_format.hpp"

namespace patchbay::storage {

/// Gives a backup of a data directory piece by piece, as it was when this was made. It has its own
/// connection, so the appliance goes on writing. Meanwhile those writes gather in SQLite's log,
/// which spares the disk a copy of the database. It blocks, and throws `StorageError`.
class BackupWriter {
 public:
  BackupWriter(const std::filesystem::path& data_directory, BackupKey key, std::string version,
               std::int64_t now_ms);

  /// Of all pieces together.
  [[nodiscard]] std::int64_t size_bytes() const { return size_bytes_; }

  [[nodiscard]] bool is_done() const { return pages_read_ == pages_; }
  std::string next();

 private:
  std::string make_record(std::string_view text);

  BackupKey key_;
  Database snapshot_;
  std::int64_t pages_ = 0;
  std::int64_t pages_read_ = 0;
  std::uint32_t records_ = 0;
  std::int64_t size_bytes_ = 0;
  std::string start_;  ///< All that comes before the database.
};

}  // namespace patchbay::storage
