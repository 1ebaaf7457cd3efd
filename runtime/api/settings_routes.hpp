#pragma once

#include "api/certificates.hpp"
#include "api/request.hpp"
#include "broker/registry.hpp"
#include "chat/janitor.hpp"

namespace patchbay::api {

/// The settings, and the appliance's own certificate.
class SettingsRoutes {
 public:
  SettingsRoutes(broker::Registry& registry, Certificates& certificates, chat::Janitor& janitor)
      : registry_(registry), certificates_(certificates), janitor_(janitor) {}

  Handled show(Request* request);
  Handled update(Request* request);
  Handled upload_certificate(Request* request);
  Handled remove_certificate(Request* request);

 private:
  broker::Registry& registry_;
  Certificates& certificates_;
  chat::Janitor& janitor_;
};

}  // namespace patchbay::api
