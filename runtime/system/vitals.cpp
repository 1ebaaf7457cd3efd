#include "system/vitals.hpp"

#include <sys/timex.h>

#include <fstream>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "net/process/kernel_file.hpp"

namespace patchbay::system {

std::uint64_t resident_bytes() {
  return net::number_after(net::read_kernel_file("/proc/self/status"), "VmRSS:") * limits::kib;
}

Capacity memory_capacity() {
  const std::string text = net::read_kernel_file("/proc/meminfo");
  return {net::number_after(text, "MemTotal:") * limits::kib,
          net::number_after(text, "MemAvailable:") * limits::kib};
}

Capacity disk_capacity(const std::filesystem::path& directory) {
  const std::filesystem::space_info space = std::filesystem::space(directory);
  return {space.capacity, space.available};
}

std::optional<double> temperature_celsius() {
  double thousandths = 0;
  if (std::ifstream("/sys/class/thermal/thermal_zone0/temp") >> thousandths) {
    return thousandths / 1000;
  }
  return std::nullopt;
}

bool clock_is_synchronized() {
  timex state{};
  return ::adjtimex(&state) >= 0 && (state.status & STA_UNSYNC) == 0;
}

std::vector<std::string> last_lines(const std::filesystem::path& file) {
  constexpr std::streamoff shown_bytes = limits::shown_log_bytes;
  std::ifstream input(file, std::ios::ate);
  const bool is_cut = input.tellg() > shown_bytes;
  input.seekg(is_cut ? -shown_bytes : 0, is_cut ? std::ios::end : std::ios::beg);
  std::string line;
  if (is_cut) {
    std::getline(input, line);
  }
  std::vector<std::string> lines;
  while (std::getline(input, line)) {
    lines.push_back(printable(line, limits::log_line_bytes));
  }
  return lines;
}

}  // namespace patchbay::system
