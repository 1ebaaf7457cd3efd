#pragma once

#include <optional>

#include "api/request.hpp"
#include "system/backups.hpp"

namespace patchbay::api {

json::object describe_backup(const storage::BackupSummary& summary);

/// Downloading a backup, restoring one, and the factory reset.
class BackupRoutes {
 public:
  BackupRoutes(system::Backups& backups, bool is_board) : backups_(backups), is_board_(is_board) {}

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
  bool is_board_;
  std::optional<Ticket> ticket_;
};

}  // namespace patchbay::api
