#pragma once

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string>
#include <string_view>

/// What the binary formats share. Their numbers are little-endian.
namespace patchbay::storage {

inline unsigned char* raw(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

inline const unsigned char* raw(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

inline std::string encode_u32(std::uint32_t number) {
  std::string bytes(sizeof(number), '\0');
  boost::endian::store_little_u32(raw(bytes), number);
  return bytes;
}

/// Takes it off the front of `bytes`, which must hold it.
inline std::uint32_t take_u32(std::string_view& bytes) {
  const std::string_view front = bytes;
  bytes.remove_prefix(sizeof(std::uint32_t));
  return boost::endian::load_little_u32(raw(front));
}

/// Moves bytes from `input` until `buffer` has at least `size`. Gives whether it has.
inline bool fill(std::string& buffer, std::size_t size, std::string_view& input) {
  const std::string_view taken = input.substr(0, size - std::min(size, buffer.size()));
  buffer += taken;
  input.remove_prefix(taken.size());
  return buffer.size() >= size;
}

}  // namespace patchbay::storage
