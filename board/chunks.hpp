#pragma once

#include <algorithm>
#include <cstdint>

#include "board/device.hpp"
#include "board/update_format.hpp"

namespace patchbay::board {

/// Hands the first `size_bytes` of a device to `take`, a chunk at a time.
template <class Take>
void read_chunks(const Device& device, std::uint64_t size_bytes, Take take) {
  for (std::uint64_t position = 0; position < size_bytes; position += chunk_bytes) {
    take(device.read(position, std::min<std::uint64_t>(chunk_bytes, size_bytes - position)));
  }
}

}  // namespace patchbay::board
