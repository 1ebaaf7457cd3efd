#include "system/trial.hpp"

#include "core/limits.hpp"
#include "core/log.hpp"
#include "core/stop.hpp"
#include "core/text.hpp"
#include "net/http_client.hpp"
#include "storage/private_file.hpp"
#include "storage/refusal.hpp"
#include "system/network.hpp"

namespace patchbay::system {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view note_name = "update-failure.txt";

Task<Result<>> probe(net::HttpClient* client, std::stop_token stop, Executor executor) {
  const TimeLimit limit(executor, limits::connect_time, stop);
  net::HttpCall call(*client, limit.token());
  const net::HttpRequest request{
      .method = "GET", .target = client->url().target, .follows_redirects = false};
  // Off loopback, a healthy listener redirects to HTTPS.
  if (!co_await call.send(request) || call.response().status >= 400) {
    co_return fail(Fault::timeout, "It started, but did not answer requests.");
  }
  co_return Result<>();
}

}  // namespace

Trial::Trial(board::Board& board, fs::path data_directory)
    : board_(board), data_directory_(std::move(data_directory)) {
  const board::Slot slot = board.slots.running();
  const board::BootState state = board.slots.read();
  is_running_ = state.trial == slot;
  needs_network_ = state.trial_needs_network;
  log::info("Running {} from slot {}.", state[slot].release->version, name_of(slot));
  if (is_running_) {
    storage::write_private_file(data_directory_ / note_name,
                                "It started, but crashed or hung before it was healthy.");
  }
}

void Trial::check_next_update() const {
  if (board_.target().trusted.empty()) {
    throw storage::Refusal("It trusts no key, so it could never be updated.");
  }
}

Task<Result<>> Trial::await_health(net::Dialer* dialer, net::TcpEndpoint listener,
                                   std::stop_token stop) const {
  net::HttpClient client(
      *dialer,
      net::Url::parse(std::format("http://{}/healthz", net::to_authority(listener))).value());
  const auto deadline = Clock::now() + std::chrono::seconds(board_.description.trial_seconds);
  Clock::time_point healthy_since = Clock::now();
  while (co_await sleep_for(limits::health_interval, stop)) {
    Result<> health = co_await probe(&client, stop, dialer->executor());
    if (health && needs_network_ && network_addresses().empty()) {
      health = fail(Fault::timeout, "It started, but the network did not come up.");
    }
    if (!health) {
      healthy_since = Clock::now();
    }
    if (!stop.stop_requested() &&
        Clock::now() >= (health ? healthy_since + limits::healthy_time : deadline)) {
      co_return health;
    }
  }
  co_return cancelled();
}

void Trial::confirm() {
  board_.slots.confirm();
  is_running_ = false;
  remove_trial_note(data_directory_);
  log::info("Slot {} is confirmed.", name_of(board_.slots.running()));
}

void Trial::give_up(std::string_view reason) {
  if (is_running_) {
    board_.slots.fall_back();
    storage::write_private_file(data_directory_ / note_name, reason);
  }
}

std::string read_trial_note(const fs::path& data_directory) {
  return printable(
      storage::read_private_file(data_directory / note_name).value_or("It did not start."),
      limits::log_line_bytes);
}

void remove_trial_note(const fs::path& data_directory) {
  storage::remove_private_file(data_directory / note_name);
}

}  // namespace patchbay::system
