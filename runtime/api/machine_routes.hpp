#pragma once

#include "api/certificates.hpp"
#include "api/request.hpp"

namespace patchbay::system {
class Machine;
}

namespace patchbay::api {

/// A board's name, address and clock, and rebooting it.
class MachineRoutes {
 public:
  MachineRoutes(system::Machine& machine, Certificates& certificates)
      : machine_(machine), certificates_(certificates) {}

  Handled show(Request* request);
  Handled update(Request* request);
  Handled try_network(Request* request);
  Handled confirm_network(Request* request);
  Handled undo_network(Request* request);
  Handled reboot(Request* request);

 private:
  system::Machine& machine_;
  Certificates& certificates_;
};

}  // namespace patchbay::api
