#include "board/watchdog.hpp"

#include <fcntl.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <tuple>

#include "storage/draft_file.hpp"

namespace patchbay::board {

Watchdog::Watchdog(const std::filesystem::path& device) {
  if (!device.empty()) {
    device_.reset(::open(device.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!device_) {
      storage::throw_file_error("open", device);
    }
  }
}

void Watchdog::set_timeout(std::chrono::seconds timeout) const {
  // The Raspberry Pi's driver gives its hardware only the last four bits, and needs more than 8 s.
  int seconds = static_cast<int>(timeout.count()) | 0xf;
  ::ioctl(device_.get(), WDIOC_SETTIMEOUT, &seconds);
}

void Watchdog::feed() const {
  // Any byte but 'V', which would let closing disarm it.
  std::ignore = ::write(device_.get(), ".", 1);
}

}  // namespace patchbay::board
