#include "net/tls/interfaces.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#include <memory>
#include <optional>
#include <set>
#include <tuple>

#include "core/descriptor.hpp"
#include "net/tls/names.hpp"

namespace patchbay::net {
namespace {

template <class Address>
std::optional<std::string> text_of(const Address& address) {
  return format_address({reinterpret_cast<const char*>(&address), sizeof(address)});
}

std::optional<std::string> usable_address(const ifaddrs& entry, Interfaces wanted) {
  const unsigned flag = wanted == Interfaces::up ? IFF_UP : IFF_RUNNING;
  if (entry.ifa_addr == nullptr || (entry.ifa_flags & flag) == 0) {
    return std::nullopt;
  }
  if (entry.ifa_addr->sa_family == AF_INET) {
    return text_of(reinterpret_cast<const sockaddr_in*>(entry.ifa_addr)->sin_addr);
  }
  if (entry.ifa_addr->sa_family == AF_INET6) {
    const in6_addr& address = reinterpret_cast<const sockaddr_in6*>(entry.ifa_addr)->sin6_addr;
    return IN6_IS_ADDR_LINKLOCAL(&address) ? std::nullopt : text_of(address);
  }
  return std::nullopt;
}

}  // namespace

Result<std::vector<std::string>> interface_addresses(Interfaces wanted) {
  std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> list(nullptr, ::freeifaddrs);
  if (::getifaddrs(std::out_ptr(list)) != 0) {
    return fail(Fault::internal, "Cannot list the network addresses: {}.", last_system_error());
  }
  std::set<std::tuple<bool, bool, std::string>> ordered;
  for (const ifaddrs* entry = list.get(); entry != nullptr; entry = entry->ifa_next) {
    if (const std::optional<std::string> address = usable_address(*entry, wanted)) {
      const bool is_loopback = address->starts_with("127.") || address == "::1";
      ordered.emplace(!is_loopback, address->contains(':'), *address);
    }
  }
  std::vector<std::string> addresses;
  for (const auto& [is_external, is_v6, address] : ordered) {
    addresses.push_back(address);
  }
  return addresses;
}

}  // namespace patchbay::net
