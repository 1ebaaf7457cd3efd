#include "system/run.hpp"

#include "core/crypto.hpp"

namespace patchbay::system {

Run::Run(bool is_updating) : id_(to_hex(random_bytes(8))), is_updating_(is_updating) {}

void Run::end() {
  restarts_ = false;
  ending_.request_stop();
}

void Run::restart() {
  if (!ending_.stop_requested()) {
    restarts_ = true;
    ending_.request_stop();
  }
}

}  // namespace patchbay::system
