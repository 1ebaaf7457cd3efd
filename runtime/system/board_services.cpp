#include "system/board_services.hpp"

#include "core/limits.hpp"

namespace patchbay::system {

BoardServices::BoardServices(Trial& trial, const Needs& needs)
    : trial(trial),
      machine(needs.dialer.executor(), trial.board().description, needs.data_directory,
              needs.disk_worker),
      updater({trial.board(), machine, needs.dialer, needs.database, needs.storage_worker,
               needs.data_directory}) {}

Task<> BoardServices::feed_watchdog(std::stop_token stop) {
  const board::Watchdog& watchdog = trial.board().watchdog;
  watchdog.set_timeout(limits::watchdog_time);
  do {
    watchdog.feed();
  } while (co_await sleep_for(limits::watchdog_interval, stop));
}

void BoardServices::close() {
  updater.cancel();
  machine.close();
}

}  // namespace patchbay::system
