#include "cli/announcement.hpp"

#include <iostream>

#include "net/tls/interfaces.hpp"

namespace patchbay::cli {

void announce(const net::TcpEndpoint& endpoint, const accounts::Accounts& accounts) {
  std::vector<std::string> addresses{endpoint.address().to_string()};
  if (endpoint.address().is_unspecified()) {
    addresses = net::interface_addresses().value_or(addresses);
  }
  std::string text;
  for (const std::string& name : addresses) {
    const auto address = asio::ip::make_address(name);
    if (address.is_v4() || endpoint.address().is_v6()) {
      text += std::format("Patchbay is listening on {}://{}\n",
                          address.is_loopback() ? "http" : "https",
                          net::to_authority({address, endpoint.port()}));
    }
  }
  if (accounts.setup_required() || accounts.offers_rescue()) {
    text += std::format("Setup code: {}\n", accounts.setup_code());
  }
  std::cout << text << std::flush;
}

}  // namespace patchbay::cli
