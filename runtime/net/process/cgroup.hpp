#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "net/process/paths.hpp"

/// Memory caps through cgroup v2. For the disk worker's thread.
namespace patchbay::net {

/// The cgroup of one child's tree. It is removed with this object, if it is empty by then.
class Cgroup {
 public:
  explicit Cgroup(fs::path directory) : directory_(std::move(directory)) {}
  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;
  ~Cgroup();

  /// A process joins by writing "0" to this file.
  [[nodiscard]] fs::path entrance() const { return directory_ / "cgroup.procs"; }
  [[nodiscard]] bool is_populated() const;
  [[nodiscard]] bool ran_out_of_memory() const;
  void kill() const;

 private:
  fs::path directory_;
};

/// The part of the hierarchy that the service manager handed to Patchbay.
class DelegatedCgroup {
 public:
  /// Takes the cgroup `own` over if it is marked as delegated, has the memory controller and holds
  /// no other process, and otherwise leaves it untouched. Since a cgroup cannot both hold processes
  /// and limit its children, Patchbay moves to the leaf `main`, unless `own` is that already. The
  /// children go under `servers`, where a board limits them all together.
  static std::optional<DelegatedCgroup> claim(const fs::path& own);

  /// Gives null if the kernel refuses.
  std::unique_ptr<Cgroup> make_child(std::size_t memory_limit_bytes);

 private:
  explicit DelegatedCgroup(fs::path directory) : directory_(std::move(directory)) {}

  fs::path directory_;
  std::uint64_t made_ = 0;
};

/// The directory of the cgroup that Patchbay is in. Empty unless the host has cgroup v2 alone.
fs::path own_cgroup();

}  // namespace patchbay::net
