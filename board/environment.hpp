#pragma once

#include <map>
#include <optional>
#include <string>

#include "board/device.hpp"

/// Variables that U-Boot shares with us: two copies in its redundant format, far enough apart to
/// be in different erase blocks. The newer valid one counts.
namespace patchbay::board {

using Variables = std::map<std::string, std::string, std::less<>>;

inline constexpr std::size_t environment_bytes = 4096;
inline constexpr std::uint64_t second_copy_position = 4 << 20;

/// Nothing if neither copy is valid.
std::optional<Variables> read_environment(const Device& device);

/// A power cut leaves the old variables or the new. Both copies get them, so that the decay of one
/// cannot bring the old back.
void write_environment(Device& device, const Variables& variables);

}  // namespace patchbay::board
