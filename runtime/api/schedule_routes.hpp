#pragma once

#include "api/request.hpp"

namespace patchbay::system {
class Scheduler;
}

namespace patchbay::api {

/// The daily backup.
class ScheduleRoutes {
 public:
  explicit ScheduleRoutes(system::Scheduler& scheduler) : scheduler_(scheduler) {}

  Handled show(Request* request);
  Handled update(Request* request);
  Handled run_now(Request* request);

 private:
  system::Scheduler& scheduler_;
};

}  // namespace patchbay::api
