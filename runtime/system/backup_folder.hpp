#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "core/error.hpp"
#include "storage/backup_writer.hpp"

/// The folder that scheduled backups go to. These block, and throw `StorageError`.
namespace patchbay::system {

/// As "patchbay-HOST-1a2b3c-20270104-020000.pbbak". The mark follows from the secrets' key, so a
/// new appliance never takes the backups of the one that it replaces for its own.
std::string backup_name(const std::filesystem::path& data_directory, std::int64_t time_ms);

/// It is never created: a missing one may be a share that is not mounted.
Result<> check_backup_folder(const std::filesystem::path& folder,
                             const std::filesystem::path& data_directory);

/// Also removes this appliance's older backups beside `file`, but never so that fewer than `keep`
/// are left.
Result<> write_backup(storage::BackupWriter& writer, const std::filesystem::path& file, int keep,
                      const std::stop_token& stop);

}  // namespace patchbay::system
