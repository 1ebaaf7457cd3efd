#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// What the kernel says of the machine. These are quick enough for the reactor.
namespace patchbay::system {

struct Capacity {
  std::uint64_t total_bytes = 0;
  std::uint64_t available_bytes = 0;
};

std::uint64_t resident_bytes();
Capacity memory_capacity();
Capacity disk_capacity(const std::filesystem::path& directory);

/// Nothing if the machine has no sensor.
std::optional<double> temperature_celsius();

bool clock_is_synchronized();

/// The whole lines in the last `limits::shown_log_bytes` of a file in RAM.
std::vector<std::string> last_lines(const std::filesystem::path& file);

}  // namespace patchbay::system
