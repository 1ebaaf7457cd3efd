#include "system/board_services.hpp"

#include "core/limits.hpp"

namespace patchbay::system {

BoardServices::BoardServices(Trial& trial, const Needs& needs)
    : trial(trial),
      machine(needs.dialer.executor(), trial.board().description, needs.data_directory,
              needs.disk_worker),
      updater({trial.board(), machine, needs.dialer, needs.database, needs.storage_worker,
               needs.data_directory}) {}

Task<> BoardServices::feed_watchdog(const Run* run) {
  const board::Board& board = trial.board();
  const auto longest_trial =
      std::chrono::seconds(board.description.trial_seconds) + limits::control_time;
  board.watchdog.set_timeout(limits::watchdog_time);
  const Clock::time_point start = Clock::now();
  do {
    if (!run->is_updating() || Clock::now() < start + longest_trial) {
      board.watchdog.feed();
    }
  } while (co_await sleep_for(limits::watchdog_interval, run->ending()));
}

void BoardServices::close() {
  updater.cancel();
  machine.close();
}

}  // namespace patchbay::system
