#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "core/error.hpp"
#include "core/task.hpp"
#include "core/worker.hpp"
#include "net/process/child.hpp"
#include "net/process/child_spec.hpp"

namespace patchbay::net {

struct Confinement {
  bool available = false;
  std::string reason;  ///< Why not, and what to do. Empty when it is available.
};

/// Starts local servers, confined by bubblewrap. For the reactor thread. It must outlive the tasks
/// that it returns, and leaves the reactor no work once all children have ended.
class Launcher {
 public:
  /// `disk` must outlive all children: the kernel kills a sandbox when the thread that started it
  /// ends. Patchbay's own environment is read here, once, and what an earlier run had staged is
  /// deleted.
  Launcher(Executor executor, std::filesystem::path data_directory, Worker& disk);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  /// Finds out by running a sandbox. Only success is remembered, so a repair needs no restart.
  Task<Confinement> confinement();

  /// Fails with `Fault::forbidden` when the host cannot confine the child and `spec` gives no
  /// consent, and otherwise with `Fault::unreachable`. The caller bounds the number of children.
  Task<Result<std::shared_ptr<Child>>> launch(ChildSpec spec);

  /// Children that have not ended yet, also those that are being stopped.
  [[nodiscard]] std::size_t running() const;

  /// Deletes every home whose name starts with `name_prefix`. Their children should have ended.
  Task<> remove_homes(std::string name_prefix);

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace patchbay::net
