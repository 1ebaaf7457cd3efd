#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace patchbay::net {

/// An interface that is up keeps its address without a link, as when its driver is broken.
enum class Interfaces : std::uint8_t { up, linked };

/// The addresses of such interfaces: loopback first, and IPv4 before IPv6. Link-local
/// IPv6 addresses are left out, since a browser cannot open them.
Result<std::vector<std::string>> interface_addresses(Interfaces wanted = Interfaces::up);

}  // namespace patchbay::net
