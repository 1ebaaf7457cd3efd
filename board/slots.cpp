#include "board/slots.hpp"

namespace patchbay::board {
namespace {

/// So that one power cut does not fail a good update.
constexpr std::uint32_t trial_tries = 2;

/// The state in which only `slot` boots.
BootState settled_on(Slot slot, BootState state) {
  state.trial.reset();
  state[slot].tries_left = 1;
  state[other(slot)].tries_left = 0;
  return state;
}

}  // namespace

BootState Slots::read() const {
  BootState state = to_boot_state(read_environment(*device_).value_or(Variables()));
  state[running_].release = state[running_].release.value_or(Release{"unknown"});
  return state;
}

void Slots::empty_other() {
  BootState state = settled_on(running_, read());
  state[other(running_)].release.reset();
  write(state);
}

void Slots::try_other(const Release& release, bool needs_network) {
  BootState state = read();
  state[other(running_)] = {trial_tries, release};
  state.trial = other(running_);
  state.trial_needs_network = needs_network;
  write(state);
}

void Slots::confirm() {
  write(settled_on(running_, read()));
}

void Slots::fall_back() {
  if (BootState state = read(); state.trial == running_ && state[other(running_)].tries_left > 0) {
    state[running_].tries_left = 0;
    write(state);
  }
}

}  // namespace patchbay::board
