#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "api/request.hpp"
#include "chat/grants.hpp"
#include "chat/janitor.hpp"

namespace patchbay::api {

inline constexpr std::string_view grants_root = "/files/v1";

/// A chat's files, for a server that holds a grant.
class GrantRoutes {
 public:
  GrantRoutes(chat::Grants& grants, chat::Archive& archive, files::Files& files,
              chat::Janitor& janitor)
      : grants_(grants), archive_(archive), files_(files), janitor_(janitor) {}

  /// For a path under `grants_root`.
  Task<> handle(net::HttpExchange* exchange);

 private:
  Handled serve(net::HttpExchange* exchange);
  Handled read(net::HttpExchange* exchange, const chat::Grant* grant, std::string name);
  Handled write(net::HttpExchange* exchange, chat::Grant* grant, std::string name);

  chat::Grants& grants_;
  chat::Archive& archive_;
  files::Files& files_;
  chat::Janitor& janitor_;
};

}  // namespace patchbay::api
