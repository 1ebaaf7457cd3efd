#pragma once

#include <memory>

#include "board/boot_state.hpp"

namespace patchbay::board {

/// Every change of the boot state. Each is on the disk when it returns, and a power cut at any
/// moment leaves a slot that boots. It blocks. One thread may change it while others read.
class Slots {
 public:
  Slots(std::shared_ptr<Device> state, Slot running)
      : device_(std::move(state)), running_(running) {}

  [[nodiscard]] Slot running() const { return running_; }

  /// The running slot always has a release, even if the state is lost.
  [[nodiscard]] BootState read() const;

  /// Before the other slot is written.
  void empty_other();

  /// Once it holds `release`, whole: it boots next, on trial.
  void try_other(const Release& release, bool needs_network);

  /// Ends the trial of the running slot for good: the other one never boots again.
  void confirm();

  /// Ends it so that the other slot boots next. Does nothing unless that can boot.
  void fall_back();

 private:
  void write(const BootState& state) { write_environment(*device_, to_variables(state)); }

  std::shared_ptr<Device> device_;
  Slot running_;
};

}  // namespace patchbay::board
