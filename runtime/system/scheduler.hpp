#pragma once

#include <functional>

#include "storage/schedule_store.hpp"
#include "system/backups.hpp"
#include "system/control.hpp"

namespace patchbay::system {

inline constexpr std::string_view usb_destination = "usb";

/// Whether the daily backup should run now. It also should after the clock has been set back.
bool is_due(const storage::BackupSchedule& schedule, std::int64_t now_ms);

/// Makes the daily backup, to a folder, or on a board to a USB stick. For the reactor thread.
class Scheduler {
 public:
  using Edit = std::function<Result<>(storage::BackupSchedule&)>;

  /// Reads the database on the calling thread. `control` is null unless this is a board.
  Scheduler(storage::ScheduleStore store, Worker& storage_worker, Backups& backups,
            Control* control);

  Task<> keep_schedule(std::stop_token stop);

  [[nodiscard]] const storage::BackupSchedule& schedule() const { return schedule_; }
  [[nodiscard]] bool is_running() const { return is_wanted_; }

  Task<Result<>> change(Edit edit);
  Result<> run_now();

 private:
  struct Written {
    std::string name;
    std::int64_t bytes = 0;
  };

  Task<Result<>> check(storage::BackupSchedule schedule);
  Task<> attempt(std::stop_token stop);
  Task<Result<>> write(storage::BackupSchedule schedule, Written* written, std::stop_token stop);

  storage::ScheduleStore store_;
  Worker& storage_worker_;
  Backups& backups_;
  Control* control_;
  storage::BackupSchedule schedule_;
  Mutex changing_;
  bool is_wanted_ = false;
  Signal wanted_;
};

}  // namespace patchbay::system
