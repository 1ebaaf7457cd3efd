#pragma once

#include <boost/scope/unique_fd.hpp>
#include <chrono>
#include <filesystem>

namespace patchbay::board {

/// The kernel's watchdog device. It is never disarmed, so the board also resets if we end and do
/// not come back. Its calls do not block.
class Watchdog {
 public:
  /// Without a path it does nothing. Throws `StorageError`.
  explicit Watchdog(const std::filesystem::path& device);

  /// It is rounded up by at most 15 s. A driver that cannot wait so long keeps its own time.
  void set_timeout(std::chrono::seconds timeout) const;
  void feed() const;

 private:
  boost::scope::unique_fd device_;
};

}  // namespace patchbay::board
