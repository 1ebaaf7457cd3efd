#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace patchbay::board {

/// A partition. It blocks, and throws `StorageError`.
class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual std::uint64_t size_bytes() const = 0;
  [[nodiscard]] virtual std::string read(std::uint64_t position, std::size_t count) const = 0;

  /// Until the next sync, a power cut may undo any part of it, or leave garbage in its place.
  virtual void write(std::uint64_t position, std::string_view bytes) = 0;

  /// Later reads then come from the medium, and not from a cache.
  virtual void sync() = 0;
};

enum class Access : std::uint8_t { read, write };

/// A block device, or a plain file. Several threads may use it.
std::shared_ptr<Device> open_device(const std::filesystem::path& path, Access access);

}  // namespace patchbay::board
