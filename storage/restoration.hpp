#pragma once

#include <optional>
#include <stop_token>

#include "storage/backup_reader.hpp"
#include "storage/draft_file.hpp"
#include "storage/replacement.hpp"

namespace patchbay::storage {

/// Unpacks a backup beside the present data. It blocks, and throws `Refusal` and `StorageError`.
class Restoration {
 public:
  Restoration(const std::filesystem::path& data_directory, std::string passphrase);

  /// To be fed the whole backup.
  BackupReader& reader() { return reader_; }

  /// Checks all of it, brings its database to the current format, and commits the replacement.
  void commit(const std::stop_token& stop = {});

 private:
  void write(const BackupFile& file, std::string_view bytes, bool is_last);

  Replacement replacement_;
  std::optional<DraftFile> output_;
  BackupReader reader_;
};

}  // namespace patchbay::storage
