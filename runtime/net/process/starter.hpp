#pragma once

#include <memory>
#include <optional>

#include "net/process/cgroup.hpp"
#include "net/process/homes.hpp"
#include "net/process/process_tree.hpp"
#include "net/process/program.hpp"
#include "net/process/spawn.hpp"

namespace patchbay::net {

struct Started {
  Spawned process;
  std::unique_ptr<ProcessTree> tree;
  std::size_t memory_limit_bytes = 0;
};

/// The blocking half of launching. For the disk worker's thread.
class Starter {
 public:
  /// Takes over Patchbay's cgroup, if that was delegated to it.
  explicit Starter(Host host);

  [[nodiscard]] const Host& host() const { return host_; }

  Result<Started> start_confined(const Program& program, const Quarters& quarters);
  Result<Started> start_unconfined(const Program& program, const fs::path& home);

 private:
  Result<Started> start(const Program& program, Invocation invocation);

  Host host_;
  std::optional<DelegatedCgroup> cgroup_;
};

}  // namespace patchbay::net
