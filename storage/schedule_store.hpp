#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "storage/database.hpp"
#include "storage/vault.hpp"

namespace patchbay::storage {

/// The daily backup, and how it last went.
struct BackupSchedule {
  std::string destination;  ///< A folder, "usb", or empty when it is off.
  int hour_utc = 2;
  int keep = 7;
  std::string passphrase;

  std::optional<std::int64_t> success_ms;
  std::string file;
  std::int64_t bytes = 0;
  std::optional<std::int64_t> failure_ms;  ///< Only if no success has come since.
  std::string failure;
};

class ScheduleStore {
 public:
  ScheduleStore(Database& database, const Vault& vault) : database_(database), vault_(vault) {}

  /// The passphrase is empty if it cannot be decrypted.
  BackupSchedule load();
  void save(const BackupSchedule& schedule);

 private:
  Database& database_;
  const Vault& vault_;
};

}  // namespace patchbay::storage
