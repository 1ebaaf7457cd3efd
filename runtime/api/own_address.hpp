#pragma once

#include <string_view>

#include "api/certificates.hpp"
#include "chat/grants.hpp"
#include "net/listen.hpp"

namespace patchbay::api {

/// Works out where a server reaches the appliance's files.
class OwnAddress {
 public:
  OwnAddress(const storage::Settings& settings, const Certificates& certificates)
      : settings_(settings), certificates_(certificates) {}

  void set_listener(const net::TcpEndpoint& endpoint) { listener_ = endpoint; }

  /// As `chat::Grants::Locate`. A server can reach back to the address from which it is reached.
  [[nodiscard]] chat::FileAddress locate(std::string_view local_address) const;

 private:
  [[nodiscard]] std::string origin_at(const asio::ip::address& address) const;

  const storage::Settings& settings_;
  const Certificates& certificates_;
  net::TcpEndpoint listener_;
};

}  // namespace patchbay::api
