#pragma once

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

  /// On the reactor, so that the board resets if that stands still.
  Task<> feed_watchdog(std::stop_token stop);

  void close();

  Trial& trial;
  Machine machine;
  Updater updater;
};

}  // namespace patchbay::system
