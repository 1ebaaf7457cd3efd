#pragma once

#include <stop_token>
#include <string>

#include "core/clock.hpp"

namespace patchbay::system {

/// One run of the appliance. A restore or a factory reset ends it, and the same process begins the
/// next. For the reactor thread.
class Run {
 public:
  explicit Run(bool is_updating);

  /// By this a client sees that the appliance has started again.
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] Clock::duration uptime() const { return Clock::now() - start_; }

  /// While the slot is on trial, nothing may be written for a user.
  [[nodiscard]] bool is_updating() const { return is_updating_; }
  void end_updating() { is_updating_ = false; }

  /// Stops when the run is to end.
  [[nodiscard]] std::stop_token ending() const { return ending_.get_token(); }
  void end();
  void restart();
  [[nodiscard]] bool restarts() const { return restarts_; }

 private:
  std::string id_;
  Clock::time_point start_ = Clock::now();
  bool is_updating_;
  bool restarts_ = false;
  std::stop_source ending_;
};

}  // namespace patchbay::system
