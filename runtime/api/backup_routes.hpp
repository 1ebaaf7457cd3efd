#pragma once

#include <optional>

#include "api/request.hpp"
#include "system/backups.hpp"

namespace patchbay::system {
class Machine;
}

namespace patchbay::api {

json::object describe_backup(const storage::BackupSummary& summary);

/// Downloading a backup, restoring one, and the factory reset.
class BackupRoutes {
 public:
  /// `machine` is null unless this is a board.
  BackupRoutes(system::Backups& backups, system::Machine* machine)
      : backups_(backups), machine_(machine) {}

  /// The download takes two steps, so that it is a plain link, which a browser saves as it comes.
  Handled prepare(Request* request);
  Handled download(Request* request);

  Handled preview(Request* request);
  Handled restore(Request* request);
  Handled reset(Request* request);

 private:
  struct Ticket {
    std::string secret;
    storage::BackupKey key;
    Clock::time_point expiry;
  };

  system::Backups& backups_;
  system::Machine* machine_;
  std::optional<Ticket> ticket_;
};

}  // namespace patchbay::api
