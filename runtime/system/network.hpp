#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"

namespace patchbay::system {

/// How a board gets its IPv4 address.
struct Network {
  std::string address;  ///< As "192.168.1.50/24". Empty for DHCP.
  std::string gateway;
  std::vector<std::string> dns;

  /// The address without its prefix.
  [[nodiscard]] std::string host() const { return address.substr(0, address.find('/')); }

  bool operator==(const Network&) const = default;
};

/// Refuses what could not work, as `invalid`. The address may end in a prefix, in a netmask, or in
/// neither for /24. Without name servers, the gateway is the one.
Result<Network> normalize(Network network);

/// Those that the machine has beside loopback, on ports with a link.
std::vector<std::string> network_addresses();

}  // namespace patchbay::system
