#pragma once

#include <chrono>
#include <cstdint>

namespace patchbay {

/// For deadlines and durations: it does not jump when a board learns the date.
using Clock = std::chrono::steady_clock;

inline constexpr Clock::time_point never = Clock::time_point::max();

/// The calendar time, as the database and the API state it.
inline std::int64_t unix_time_ms() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
}

/// Such a time in the form that `std::format` takes, to the second.
inline std::chrono::sys_seconds calendar_time(std::int64_t unix_ms) {
  return std::chrono::sys_seconds(std::chrono::seconds(unix_ms / 1000));
}

}  // namespace patchbay
