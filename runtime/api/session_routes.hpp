#pragma once

#include <optional>

#include "accounts/accounts.hpp"
#include "api/request.hpp"
#include "system/run.hpp"

namespace patchbay::system {
class Machine;
}

namespace patchbay::api {

/// First-run setup, signing in and out, and telling who a request is from.
class SessionRoutes {
 public:
  /// `machine` is null unless this is a board.
  SessionRoutes(accounts::Accounts& accounts, const accounts::Tokens& tokens,
                const system::Run& run, const system::Machine* machine)
      : accounts_(accounts), tokens_(tokens), run_(run), machine_(machine) {}

  /// By the admin socket, an `api` token, or the cookie, which for a change needs the CSRF token.
  [[nodiscard]] Result<Principal> authenticate(const net::HttpExchange& exchange) const;

  /// Before setup, the setup code in a header stands for a person.
  [[nodiscard]] Result<Principal> authenticate_owner(net::HttpExchange& exchange);

  Handled show(Request* request);
  Handled rescue(Request* request);
  Handled set_up(Request* request);
  Handled sign_in(Request* request);
  Handled sign_out(Request* request);
  Handled reset_password(Request* request);

 private:
  [[nodiscard]] json::value describe(const std::optional<accounts::Session>& session) const;
  [[nodiscard]] std::unexpected<Error> turn_away(net::HttpExchange& exchange,
                                                 const accounts::Attempt& attempt,
                                                 const Error& error) const;
  Result<> welcome(const Request& request, const accounts::Attempt& attempt,
                   const Result<accounts::SignedIn>& signed_in, unsigned status) const;

  accounts::Accounts& accounts_;
  const accounts::Tokens& tokens_;
  const system::Run& run_;
  const system::Machine* machine_;
};

}  // namespace patchbay::api
