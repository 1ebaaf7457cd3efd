#pragma once

#include <optional>

#include "board/board.hpp"
#include "net/dialer.hpp"
#include "storage/file_store.hpp"
#include "system/machine.hpp"
#include "system/source.hpp"

namespace patchbay::system {

/// Installs updates, one at a time and off the reactor, while the appliance serves.
class Updater {
 public:
  struct Parts {
    board::Board& board;
    Machine& machine;
    net::Dialer& dialer;
    storage::Database& database;
    Worker& storage_worker;
    std::filesystem::path data_directory;
  };

  /// Of the last install of this run.
  struct Progress {
    enum class Stage : std::uint8_t { writing, checking, installed, refused };

    Stage stage = Stage::writing;
    std::optional<std::string> version;
    std::uint64_t done_bytes = 0;
    std::uint64_t total_bytes = 0;
    std::optional<std::string> error;
  };

  /// What the disk says of the slots.
  struct Status {
    std::string board;
    board::Slot running;
    board::BootState state;
    std::vector<board::PublicKey> trusted_keys;
    std::string trial_note;
  };

  explicit Updater(Parts parts) : parts_(std::move(parts)) {}

  /// The update is the body of `exchange`.
  Task<Result<>> upload(net::HttpExchange* exchange, bool reboots);

  /// Returns once it has begun.
  Result<> fetch(net::Url url, bool reboots);

  /// Ends the install that is running, if any.
  void cancel() { stop_.request_stop(); }

  [[nodiscard]] const std::optional<Progress>& progress() const { return progress_; }
  Task<Status> status();

 private:
  Result<> begin();
  Task<> download(net::Url url, bool reboots);
  Task<Result<>> install(Source source, bool reboots);
  Task<Result<>> check_room();
  Task<Result<>> write(Source source);

  Parts parts_;
  std::optional<Progress> progress_;
  std::stop_source stop_;
};

}  // namespace patchbay::system
