#include "board/boot_state.hpp"

#include <algorithm>
#include <format>
#include <sstream>

namespace patchbay::board {
namespace {

std::string tries_variable(Slot slot) {
  return std::format("BOOT_{}_LEFT", name_of(slot));
}

std::string release_variable(Slot slot) {
  return std::format("RELEASE_{}", name_of(slot));
}

}  // namespace

std::string_view name_of(Slot slot) {
  return slot == Slot::a ? "A" : "B";
}

std::optional<Slot> slot_named(std::string_view name) {
  const auto found = std::ranges::find(both_slots, name, name_of);
  return found == both_slots.end() ? std::nullopt : std::optional(*found);
}

Variables to_variables(const BootState& state) {
  Variables variables;
  for (const Slot slot : both_slots) {
    const auto& [tries_left, release] = state[slot];
    variables[tries_variable(slot)] = std::to_string(tries_left);
    if (release) {
      variables[release_variable(slot)] =
          std::format("{} {}", release->version, release->security_counter);
    }
    if (tries_left > 0) {
      variables["BOOT_ORDER"] = name_of(slot);
    }
  }
  if (const auto trial = state.trial) {
    variables["BOOT_TRIAL"] = name_of(*trial);
    variables["BOOT_ORDER"] = std::format("{} {}", name_of(*trial), name_of(other(*trial)));
    if (state.trial_needs_network) {
      variables["TRIAL_NEEDS"] = "network";
    }
  }
  return variables;
}

BootState to_boot_state(const Variables& variables) {
  const auto value = [&](std::string_view name) {
    const auto found = variables.find(name);
    return found == variables.end() ? "" : found->second;
  };
  BootState state{.trial = slot_named(value("BOOT_TRIAL")),
                  .trial_needs_network = value("TRIAL_NEEDS") == "network"};
  for (const Slot slot : both_slots) {
    std::istringstream(value(tries_variable(slot))) >> state[slot].tries_left;
    if (Release release; std::istringstream(value(release_variable(slot))) >> release.version >>
                         release.security_counter) {
      state[slot].release = release;
    }
  }
  return state;
}

}  // namespace patchbay::board
