#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "board/board.hpp"
#include "net/dialer.hpp"
#include "net/listen.hpp"

namespace patchbay::system {

/// The first start of a new slot. Unless it is confirmed, the board falls back to the other one,
/// which reads the reason from a note in the data directory. All but `await_health` blocks.
class Trial {
 public:
  /// Does nothing unless the running slot is on trial.
  Trial(board::Board& board, std::filesystem::path data_directory);

  [[nodiscard]] board::Board& board() const { return board_; }
  [[nodiscard]] bool is_running() const { return is_running_; }

  /// Throws unless this version could install another, as a board has no other way to be mended.
  void check_next_update() const;

  /// Until the listener has answered, and the network been up if it was before the update, for
  /// `limits::healthy_time` on end.
  Task<Result<>> await_health(net::Dialer* dialer, net::TcpEndpoint listener,
                              std::stop_token stop) const;

  void confirm();

  /// Falls back at the next boot, without using up the other tries.
  void give_up(std::string_view reason);

 private:
  board::Board& board_;
  std::filesystem::path data_directory_;
  bool is_running_ = false;
  bool needs_network_ = false;
};

/// Why the last trial failed, if it did.
std::string read_trial_note(const std::filesystem::path& data_directory);
void remove_trial_note(const std::filesystem::path& data_directory);

}  // namespace patchbay::system
