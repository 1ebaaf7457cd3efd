#include "api/own_address.hpp"

#include "api/grant_routes.hpp"
#include "net/tls/names.hpp"
#include "net/url.hpp"

namespace patchbay::api {

namespace ip = asio::ip;

chat::FileAddress OwnAddress::locate(std::string_view local_address) const {
  chat::FileAddress found;
  if (!local_address.empty() && !settings_.file_address.empty()) {
    found.url = settings_.file_address;
  } else {
    const ip::address loopback = listener_.address().is_v6()
                                     ? ip::address(ip::address_v6::loopback())
                                     : ip::address_v4::loopback();
    const ip::address toward = local_address.empty() ? loopback : ip::make_address(local_address);
    const ip::address anywhere = toward.is_loopback() ? loopback : toward;
    found.url = origin_at(listener_.address().is_unspecified() ? anywhere : listener_.address());
    found.is_out_of_reach = listener_.address().is_loopback() && !toward.is_loopback();
  }
  found.url.append(grants_root) += '/';
  // The administrator's address may be that of a proxy, with a certificate of its own.
  const auto url = net::Url::parse(found.url);
  if (const auto& identity = certificates_.identity();
      identity && url && url->origin.is_secure &&
      std::ranges::contains(identity->names, url->origin.host)) {
    found.ca_pem = identity->ca_pem;
  }
  return found;
}

std::string OwnAddress::origin_at(const ip::address& address) const {
  const std::string authority = net::to_authority({address, listener_.port()});
  if (address.is_loopback()) {
    return "http://" + authority;
  }
  // Where the address would fail, a name that the certificate has is the best hope.
  const std::vector<std::string>& names = certificates_.identity()->names;
  const bool works = std::ranges::contains(names, address.to_string()) &&
                     (address.is_v4() || listener_.address().is_v6());
  const auto is_usable = [](const std::string& name) {
    return net::is_dns_name(name) && name != "localhost";
  };
  for (const auto* const choices : {&settings_.host_names, &names}) {
    if (const auto name = std::ranges::find_if(*choices, is_usable);
        !works && name != choices->end()) {
      return std::format("https://{}:{}", *name, listener_.port());
    }
  }
  return "https://" + authority;
}

}  // namespace patchbay::api
