#pragma once

#include "system/run.hpp"
#include "system/trial.hpp"
#include "system/updater.hpp"

namespace patchbay::system {

/// What only a board has of one run.
class BoardServices {
 public:
  struct Needs {
    net::Dialer& dialer;
    storage::Database& database;
    Worker& storage_worker;
    Worker& disk_worker;
    std::filesystem::path data_directory;
  };

  BoardServices(Trial& trial, const Needs& needs);

  /// On the reactor, so that the board resets if that stands still, or if a trial does.
  Task<> feed_watchdog(const Run* run);

  void close();

  Trial& trial;
  Machine machine;
  Updater updater;
};

}  // namespace patchbay::system
