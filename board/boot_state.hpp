#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "board/environment.hpp"
#include "board/manifest.hpp"

namespace patchbay::board {

enum class Slot : std::uint8_t { a, b };
inline constexpr std::array both_slots{Slot::a, Slot::b};

inline Slot other(Slot slot) {
  return slot == Slot::a ? Slot::b : Slot::a;
}

/// "A" or "B".
std::string_view name_of(Slot slot);
std::optional<Slot> slot_named(std::string_view name);

/// Which slot the boot script starts: the one on trial while it has tries left, or else the other.
struct BootState {
  struct Content {
    /// Only a slot on trial uses them up. One without any never boots again.
    std::uint32_t tries_left = 0;
    std::optional<Release> release;
  };

  std::array<Content, 2> slots;
  std::optional<Slot> trial;
  bool trial_needs_network = false;

  auto& operator[](this auto& self, Slot slot) { return self.slots.at(std::to_underlying(slot)); }
};

/// Under RAUC's names, where it has them. The boot script carries over only these variables.
Variables to_variables(const BootState& state);
BootState to_boot_state(const Variables& variables);

}  // namespace patchbay::board
