#pragma once

#include <filesystem>

/// Replacing all that a data directory holds, so that a power cut leaves the old data or the new.
/// These block, and throw `StorageError`.
namespace patchbay::storage {

/// The new data, while it is gathered. Left empty, it makes a new appliance.
class Replacement {
 public:
  explicit Replacement(const std::filesystem::path& data_directory);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] const std::filesystem::path& directory() const { return directory_; }

  /// From here on, the new data counts. The old can be used until `finish_replacement`.
  void commit();

 private:
  std::filesystem::path directory_;
};

/// Whether a replacement was committed, and the old data is still there.
bool awaits_replacement(const std::filesystem::path& data_directory);

/// Puts a committed replacement in place, and removes an unfinished one. The database is closed.
void finish_replacement(const std::filesystem::path& data_directory);

}  // namespace patchbay::storage
