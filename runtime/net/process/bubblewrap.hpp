#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "net/process/child.hpp"
#include "net/process/environment.hpp"
#include "net/process/mounts.hpp"

namespace patchbay::net {

struct Sandbox {
  std::vector<Mount> mounts;
  fs::path home;  ///< On the host. If empty, the child's home is empty and read-only.
  std::vector<Place> places;
  Environment environment;
  std::size_t scratch_bytes = 0;  ///< The size of each file system that lives in memory.
  bool started_by_root = false;
};

/// The options of bubblewrap 0.8 or later that build `sandbox`. They hold the environment's values,
/// so they belong in a descriptor and not on a command line. Pure.
std::vector<std::string> bubblewrap_options(const Sandbox& sandbox);

}  // namespace patchbay::net
