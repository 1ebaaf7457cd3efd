#pragma once

#include <unistd.h>

#include <boost/scope/unique_fd.hpp>
#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace patchbay {

/// Owns a file descriptor.
using Descriptor = boost::scope::unique_fd;

/// What `errno` says, in words.
inline std::string last_system_error() {
  return std::generic_category().message(errno);
}

/// Blocks. Gives false, with `errno` set, if not all could be written.
inline bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (written < 0) {
      return false;
    }
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace patchbay
