#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/digest.hpp"

namespace patchbay::board {

struct Release {
  std::string version;
  /// No update with a lower one is installed over it.
  std::uint32_t security_counter = 0;

  bool operator==(const Release&) const = default;
};

struct Chunk {
  std::uint32_t packed_bytes = 0;
  Digest digest{};

  bool operator==(const Chunk&) const = default;
};

struct Part {
  std::uint64_t size_bytes = 0;
  Digest digest{};
  std::vector<Chunk> chunks;

  bool operator==(const Part&) const = default;
};

/// The parts of an update and of a slot, in their order.
inline constexpr std::array<std::string_view, 2> part_names{"kernel", "root"};

template <class Value>
using ByPart = std::array<Value, part_names.size()>;

struct Manifest {
  std::string board;
  Release release;
  ByPart<Part> parts;

  bool operator==(const Manifest&) const = default;
};

/// Whether `text` can be a board's name or a version: 1 to 64 letters, digits and `.+~_-`.
bool is_label(std::string_view text);

/// The board and the version must be labels.
std::string encode(const Manifest& manifest);

/// Gives nothing unless it parses, has labels, and each part has the chunks that its size takes.
std::optional<Manifest> decode_manifest(std::string_view bytes);

}  // namespace patchbay::board
