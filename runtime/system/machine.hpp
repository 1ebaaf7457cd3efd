#pragma once

#include <optional>

#include "accounts/accounts.hpp"
#include "board/board.hpp"
#include "core/mutex.hpp"
#include "net/http_exchange.hpp"
#include "system/control.hpp"
#include "system/machine_settings.hpp"

namespace patchbay::system {

/// A board's name, address and clock. For the reactor thread.
class Machine {
 public:
  /// An address that is in use, or soon will be, but is undone unless it is confirmed.
  struct PendingNetwork {
    Network network;
    Clock::time_point deadline;
    bool is_applied = false;
    std::stop_source ended;
  };

  Machine(Executor executor, const board::Description& board, std::filesystem::path data_directory,
          Worker& disk);

  /// Acts on the boot partition's text file, and applies the settings. Failures are only logged.
  Task<> start(accounts::Accounts* accounts);
  void close();

  [[nodiscard]] Control& control() { return control_; }
  [[nodiscard]] const MachineSettings& settings() const { return settings_; }
  [[nodiscard]] const std::optional<PendingNetwork>& pending() const { return pending_; }
  [[nodiscard]] const std::optional<std::string>& boot_file_problem() const { return problem_; }

  /// The caller has checked the values.
  Task<Result<>> set_host_name(std::string name);
  Task<Result<>> set_time_server(std::string server);

  Result<> try_network(Network network, Clock::duration patience);
  /// `peer` must have come to the new address.
  Task<Result<>> confirm_network(net::Peer peer);
  Task<Result<>> undo_network();

  /// After `limits::answer_lead_time`.
  void reboot();

  /// Fails as `conflict` once nothing new may begin, as the run is about to end.
  [[nodiscard]] Result<> check_staying() const;

 private:
  Task<Result<>> follow_boot_file(accounts::Accounts* accounts);
  Task<Result<>> set(std::string MachineSettings::* member, std::string value,
                     std::vector<std::string> command);
  Task<> save(MachineSettings settings);
  Task<> hold_pending();
  Task<> reboot_soon();

  Executor executor_;
  std::filesystem::path boot_file_;
  std::filesystem::path data_directory_;
  Worker& disk_;
  Control control_;
  MachineSettings settings_;
  Mutex changing_;
  std::optional<PendingNetwork> pending_;
  Signal pending_ended_;
  std::optional<std::string> problem_;
  bool is_rebooting_ = false;
  bool is_closed_ = false;
};

}  // namespace patchbay::system
