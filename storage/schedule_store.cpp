#include "storage/schedule_store.hpp"

namespace patchbay::storage {

BackupSchedule ScheduleStore::load() {
  const auto read = [this](Row row) {
    BackupSchedule schedule;
    row.read(schedule.destination, schedule.hour_utc, schedule.keep, schedule.success_ms,
             schedule.file, schedule.bytes, schedule.failure_ms, schedule.failure);
    schedule.passphrase = vault_.open(row.take<std::string>()).value_or("");
    return schedule;
  };
  return database_
      .prepare(R"(
        SELECT destination, hour_utc, keep, success_ms, file, bytes, failure_ms, failure, passphrase
        FROM backup_schedule)")
      .first(read)
      .value_or(BackupSchedule());
}

void ScheduleStore::save(const BackupSchedule& schedule) {
  const std::string sealed = vault_.seal(schedule.passphrase);
  database_.prepare("REPLACE INTO backup_schedule VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .bind(schedule.destination, schedule.hour_utc, schedule.keep, schedule.success_ms,
            schedule.file, schedule.bytes, schedule.failure_ms, schedule.failure, Blob{sealed})
      .run();
}

}  // namespace patchbay::storage
