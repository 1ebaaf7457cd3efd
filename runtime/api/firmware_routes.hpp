#pragma once

#include "api/request.hpp"

namespace patchbay::system {
class Updater;
}

namespace patchbay::api {

/// A board's slots, and installing an update.
class FirmwareRoutes {
 public:
  explicit FirmwareRoutes(system::Updater& updater) : updater_(updater) {}

  Handled show(Request* request);
  Handled upload(Request* request);
  Handled fetch(Request* request);
  Handled cancel(Request* request);

 private:
  Handled respond(Request* request, unsigned status);

  system::Updater& updater_;
};

}  // namespace patchbay::api
