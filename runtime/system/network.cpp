#include "system/network.hpp"

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v4.hpp>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "net/tls/interfaces.hpp"

namespace patchbay::system {
namespace {

namespace ip = boost::asio::ip;

Result<ip::address_v4> parse_host(std::string_view subject, const std::string& text) {
  boost::system::error_code error;
  ip::address_v4 address = ip::make_address_v4(text, error);
  const unsigned first = address.to_bytes().front();
  constexpr unsigned first_of_multicast = 224;
  if (error || address.to_string() != text || address.is_loopback() || first == 0 ||
      first >= first_of_multicast) {
    return fail(Fault::invalid,
                "The {} \"{}\" is not a machine's IPv4 address, such as 192.168.1.50.", subject,
                printable(text, limits::excerpt_bytes));
  }
  return address;
}

Result<ip::network_v4> parse_subnet(ip::address_v4 host, std::string_view size) {
  constexpr unsigned short longest_prefix = 30;
  for (unsigned short prefix = 1; prefix <= longest_prefix; ++prefix) {
    ip::network_v4 subnet(host, prefix);
    if (size != std::to_string(prefix) && size != subnet.netmask().to_string()) {
      continue;
    }
    if (host == subnet.network() || host == subnet.broadcast()) {
      return fail(Fault::invalid, "The address {} is the first or the last of its network.",
                  subnet.to_string());
    }
    return subnet;
  }
  return fail(Fault::invalid,
              "\"{}\" is neither a prefix from 1 to {} nor a netmask such as 255.255.255.0.",
              printable(size, limits::excerpt_bytes), longest_prefix);
}

Result<> check_gateway(const ip::network_v4& subnet, const std::string& text) {
  const auto gateway = parse_host("gateway", text);
  if (!gateway) {
    return fail(gateway);
  }
  if (*gateway == subnet.address() || subnet.hosts().find(*gateway) == subnet.hosts().end()) {
    return fail(Fault::invalid, "The gateway {} must be another machine in the network {}.", text,
                subnet.canonical().to_string());
  }
  return {};
}

}  // namespace

Result<Network> normalize(Network network) {
  if (network.address.empty()) {
    if (network != Network()) {
      return fail(Fault::invalid,
                  "A gateway or a DNS server needs a static address. With DHCP, "
                  "leave them out.");
    }
    return network;
  }
  const std::size_t slash = network.address.find('/');
  const auto subnet = parse_host("address", network.host()).and_then([&](ip::address_v4 host) {
    return parse_subnet(host,
                        slash == std::string::npos ? "24" : network.address.substr(slash + 1));
  });
  if (!subnet) {
    return fail(subnet);
  }
  network.address = subnet->to_string();
  if (!network.gateway.empty()) {
    if (const Result<> checked = check_gateway(*subnet, network.gateway); !checked) {
      return fail(checked);
    }
    if (network.dns.empty()) {
      network.dns = {network.gateway};
    }
  }
  if (network.dns.size() > limits::name_servers) {
    return fail(Fault::invalid, "Give at most {} DNS servers.", limits::name_servers);
  }
  for (const std::string& server : network.dns) {
    if (const auto parsed = parse_host("DNS server", server); !parsed) {
      return fail(parsed);
    }
  }
  return network;
}

std::vector<std::string> network_addresses() {
  auto addresses =
      net::interface_addresses(net::Interfaces::linked).value_or(std::vector<std::string>());
  std::erase_if(addresses, [](const auto& text) { return ip::make_address(text).is_loopback(); });
  return addresses;
}

}  // namespace patchbay::system
