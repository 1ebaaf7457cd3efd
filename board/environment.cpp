#include "board/environment.hpp"

#include <boost/crc.hpp>
#include <format>
#include <ranges>

#include "storage/bytes.hpp"
#include "storage/error.hpp"

namespace patchbay::board {
namespace {

/// A copy is the CRC-32 of its data, a byte that counts the writes, and the data.
constexpr std::size_t data_bytes = environment_bytes - 5;

struct Copy {
  std::uint64_t position = 0;
  std::uint8_t count = 0;
  std::string data;
};

std::uint32_t checksum(std::string_view data) {
  boost::crc_32_type crc;
  crc.process_bytes(data.data(), data.size());
  return crc.checksum();
}

std::optional<Copy> read_copy(const Device& device, std::uint64_t position) try {
  const std::string block = device.read(position, environment_bytes);
  std::string_view rest = block;
  if (const std::uint32_t stated = storage::take_u32(rest); stated != checksum(rest.substr(1))) {
    return std::nullopt;
  }
  return Copy{position, static_cast<std::uint8_t>(rest.front()), std::string(rest.substr(1))};
} catch (const storage::StorageError&) {
  return std::nullopt;  // A sector that has decayed. The other copy is there for this.
}

std::optional<Copy> read_newest(const Device& device) {
  auto first = read_copy(device, 0);
  auto second = read_copy(device, second_copy_position);
  if (!first || !second) {
    return first ? first : second;
  }
  const bool has_wrapped = std::abs(first->count - second->count) == UINT8_MAX;
  return (second->count > first->count) != has_wrapped ? second : first;
}

}  // namespace

std::optional<Variables> read_environment(const Device& device) {
  return read_newest(device).transform([](const Copy& copy) {
    Variables variables;
    for (const auto part : copy.data | std::views::split('\0')) {
      const std::string_view entry(part);
      const std::size_t equals = entry.find('=');
      if (equals == std::string_view::npos) {
        break;
      }
      variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
    return variables;
  });
}

void write_environment(Device& device, const Variables& variables) {
  std::string data;
  for (const auto& [name, value] : variables) {
    data += std::format("{}={}{}", name, value, '\0');
  }
  data.resize(data_bytes);
  Copy last = read_newest(device).value_or(Copy{.position = second_copy_position});
  for (int copies = 0; copies < 2; ++copies) {
    last.position = second_copy_position - last.position;
    const std::string block =
        storage::encode_u32(checksum(data)) + static_cast<char>(++last.count) + data;
    device.write(last.position, block);
    device.sync();
    // The only good copy is overwritten next.
    if (device.read(last.position, block.size()) != block) {
      throw storage::StorageError("The card does not keep what is written to it. Replace it.");
    }
  }
}

}  // namespace patchbay::board
