#include "system/machine.hpp"

#include "core/crypto.hpp"
#include "core/limits.hpp"
#include "core/log.hpp"
#include "storage/private_file.hpp"
#include "system/boot_file.hpp"
#include "system/failures.hpp"

namespace patchbay::system {
namespace {

using Words = std::vector<std::string>;

Words host_name_command(const std::string& name) {
  return {"host-name", name};
}

Words time_server_command(const std::string& server) {
  return server.empty() ? Words{"time-server"} : Words{"time-server", server};
}

Words network_command(const Network& network) {
  if (network.address.empty()) {
    return {"network", "dhcp"};
  }
  Words words{"network", "static", network.address, network.gateway};
  words.insert(words.end(), network.dns.begin(), network.dns.end());
  return words;
}

std::unexpected<Error> nothing_pending() {
  return fail(Fault::conflict, "No change of address is waiting to be confirmed.");
}

}  // namespace

Machine::Machine(Executor executor, const board::Description& board,
                 std::filesystem::path data_directory, Worker& disk)
    : executor_(std::move(executor)),
      boot_file_(board.boot_file),
      data_directory_(std::move(data_directory)),
      disk_(disk),
      control_(board.control),
      settings_(load_machine_settings(data_directory_)) {}

Task<> Machine::start(accounts::Accounts* accounts) {
  if (const Result<> followed = co_await catching(follow_boot_file(accounts)); !followed) {
    problem_ = "patchbay.txt on the card is ignored. " + followed.error().message;
    log::warning("{}", *problem_);
  }
  co_await control_.tell(host_name_command(settings_.host_name));
  co_await control_.tell(network_command(settings_.network));
  co_await control_.tell(time_server_command(settings_.time_server));
}

Task<Result<>> Machine::follow_boot_file(accounts::Accounts* accounts) {
  const auto bytes = co_await disk_.run([&] { return storage::read_private_file(boot_file_); });
  if (!bytes) {
    co_return Result<>();
  }
  const auto file = parse_boot_file(*bytes);
  if (!file) {
    co_return fail(file);
  }
  if (!file->setup_code.empty()) {
    accounts->choose_setup_code(file->setup_code);
  }
  // The file stays on the card, so it must not undo later changes at every start.
  MachineSettings settings = settings_;
  settings.boot_file_hash = to_hex(std::string_view(sha256(*bytes)));
  if (settings.boot_file_hash != settings_.boot_file_hash) {
    settings.network = file->network.value_or(settings.network);
    co_await save(std::move(settings));
    if (file->resets_password) {
      accounts->offer_rescue();
    }
  }
  co_return Result<>();
}

Result<> Machine::check_staying() const {
  if (is_rebooting_ || is_closed_) {
    return fail(Fault::conflict, "The board is rebooting. Try again when it is back.");
  }
  return {};
}

void Machine::close() {
  is_closed_ = true;
  if (pending_) {
    pending_->ended.request_stop();
  }
}

Task<Result<>> Machine::set_host_name(std::string name) {
  return set(&MachineSettings::host_name, name, host_name_command(name));
}

Task<Result<>> Machine::set_time_server(std::string server) {
  return set(&MachineSettings::time_server, server, time_server_command(server));
}

Task<Result<>> Machine::set(std::string MachineSettings::* member, std::string value,
                            Words command) {
  const Mutex::Lock lock = co_await changing_.lock();
  Result<> applied = co_await control_.run(std::move(command));
  if (applied) {
    MachineSettings settings = settings_;
    settings.*member = std::move(value);
    co_await save(std::move(settings));
  }
  co_return applied;
}

Task<> Machine::save(MachineSettings settings) {
  co_await disk_.run([&] { save_machine_settings(data_directory_, settings); });
  settings_ = std::move(settings);
}

Result<> Machine::try_network(Network network, Clock::duration patience) {
  if (pending_) {
    return fail(Fault::conflict, "Another change of address is waiting. Confirm or undo it first.");
  }
  return check_staying().transform([&] {
    pending_.emplace(std::move(network), Clock::now() + limits::answer_lead_time + patience);
    spawn(executor_, hold_pending());
  });
}

Task<> Machine::hold_pending() {
  const std::stop_token ended = pending_->ended.get_token();
  if (co_await sleep_for(limits::answer_lead_time, ended)) {
    const Result<> applied = co_await control_.run(network_command(pending_->network));
    pending_->is_applied = applied.has_value();
    if (applied) {
      co_await sleep_for(pending_->deadline - Clock::now(), ended);
    } else {
      log::error("The new address could not be set. {}", applied.error().message);
    }
    const Mutex::Lock lock = co_await changing_.lock();
    if (settings_.network != pending_->network) {
      log::warning("The change of address was not confirmed, and is undone.");
      co_await control_.tell(network_command(settings_.network));
    }
  }
  pending_.reset();
  pending_ended_.notify_all();
}

Task<Result<>> Machine::confirm_network(net::Peer peer) {
  Mutex::Lock lock = co_await changing_.lock();
  if (!pending_ || pending_->ended.stop_requested()) {
    co_return nothing_pending();
  }
  const std::string host = pending_->network.host();
  const bool has_arrived =
      host.empty() ? !peer.is_loopback && !peer.is_admin_socket : peer.local_address == host;
  if (!pending_->is_applied || !has_arrived) {
    co_return fail(Fault::forbidden, "Confirm from the new address, {}, to show that it works.",
                   host.empty() ? "which DHCP gives" : host);
  }
  MachineSettings settings = settings_;
  settings.network = pending_->network;
  co_await save(std::move(settings));
  lock.reset();
  co_return co_await undo_network();  // What it returns to is the new address now.
}

Task<Result<>> Machine::undo_network() {
  if (!pending_) {
    co_return nothing_pending();
  }
  pending_->ended.request_stop();
  co_await pending_ended_.wait();
  co_return Result<>();
}

void Machine::reboot() {
  if (!std::exchange(is_rebooting_, true)) {
    spawn(executor_, reboot_soon());
  }
}

Task<> Machine::reboot_soon() {
  log::info("Rebooting.");
  co_await sleep_for(limits::answer_lead_time, {});
  const Result<> begun = co_await control_.run({"reboot"});
  is_rebooting_ = begun.has_value();
  if (!begun) {
    log::error("The board does not reboot. {}", begun.error().message);
  }
}

}  // namespace patchbay::system
