#pragma once

#include "board/update_format.hpp"
#include "board/update_writer.hpp"
#include "fake_disk.hpp"

namespace patchbay::testing {

using Contents = board::ByPart<std::string>;

/// Half of it packs well, and half does not.
inline std::string make_content(std::size_t size, unsigned seed) {
  return Dice(seed).bytes(size / 2).append(size - (size / 2), static_cast<char>(seed));
}

inline std::string make_update(const std::string& board, const board::Release& release,
                               const Contents& contents,
                               const std::vector<board::SigningKey>& keys) {
  FakeDisk disk;
  std::string update;
  write_update(board, release, {disk.add(contents[0]), disk.add(contents[1])}, keys,
               [&](std::string_view piece) { update += piece; });
  return update;
}

}  // namespace patchbay::testing
