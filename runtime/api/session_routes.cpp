#include "api/session_routes.hpp"

#include <boost/json/value_from.hpp>
#include <ranges>

#include "api/fields.hpp"
#include "core/crypto.hpp"
#include "core/limits.hpp"
#include "net/url.hpp"
#include "system/machine.hpp"

namespace patchbay::api {
namespace {

constexpr std::string_view cookie_prefix = "patchbay_session=";

std::string_view session_cookie(const net::HttpHead& head) {
  for (const auto part : head["Cookie"] | std::views::split(';')) {
    std::string_view cookie(part);
    cookie.remove_prefix(cookie.starts_with(' ') ? 1 : 0);
    if (cookie.starts_with(cookie_prefix)) {
      return cookie.substr(cookie_prefix.size());
    }
  }
  return {};
}

void set_cookie(net::HttpExchange& exchange, std::string_view value, std::chrono::seconds life) {
  exchange.add_header(
      "Set-Cookie",
      std::format("{}{}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_prefix, value,
                  life.count(), exchange.is_secure() ? "; Secure" : ""));
}

accounts::Attempt read_attempt(Fields& fields, const Request& request) {
  accounts::Attempt attempt{.address = request.exchange->peer().address};
  fields.require("name", attempt.name);
  fields.require("password", attempt.password);
  return attempt;
}

}  // namespace

Result<Principal> SessionRoutes::authenticate(const net::HttpExchange& exchange) const {
  const net::HttpHead& head = exchange.request();
  if (exchange.peer().is_admin_socket) {
    const accounts::User user = accounts_.administrator().value_or(accounts::User());
    return Principal{.user_id = user.id, .user = user.name};
  }
  if (const std::string_view secret = head.bearer_token(); !secret.empty()) {
    const auto token = tokens_.authenticate(secret);
    if (!token) {
      return fail(Fault::unauthorized, "The token is unknown, or was revoked.");
    }
    if (token->scope != accounts::TokenScope::api) {
      return fail(Fault::forbidden, "This token's scope is not api.");
    }
    return Principal{.user_id = token->user_id,
                     .user = token->user_name,
                     .token = token->name,
                     .revoked = token->revoked};
  }
  const auto session = accounts_.find_session(session_cookie(head));
  if (!session) {
    return fail(Fault::unauthorized, "Sign in first.");
  }
  if (head.method != "GET" && !secrets_equal(head["X-CSRF-Token"], session->csrf_token)) {
    return fail(Fault::forbidden, "The CSRF token is missing or wrong. Reload the page.");
  }
  return Principal{.user_id = session->user.id, .user = session->user.name};
}

Result<Principal> SessionRoutes::authenticate_owner(net::HttpExchange& exchange) {
  const auto code = exchange.request().find("X-Setup-Code");
  if (!code) {
    return authenticate(exchange);
  }
  const accounts::Attempt attempt{.address = exchange.peer().address};
  const Result<> checked =
      accounts_.check_setup_code(net::decode_segment(*code).value_or(""), attempt);
  if (!checked) {
    return turn_away(exchange, attempt, checked.error());
  }
  return Principal();
}

json::value SessionRoutes::describe(const std::optional<accounts::Session>& session) const {
  json::object state{{"setupRequired", accounts_.setup_required()},
                     {"passwordReset", accounts_.offers_rescue()},
                     {"runId", run_.id()},
                     {"updating", run_.is_updating()},
                     {"bootFileProblem", nullptr},
                     {"user", nullptr},
                     {"csrfToken", nullptr}};
  if (machine_ != nullptr && (session || accounts_.setup_required())) {
    state["bootFileProblem"] = json::value_from(machine_->boot_file_problem());
  }
  if (session) {
    state["user"] = json::object{{"name", session->user.name}};
    state["csrfToken"] = session->csrf_token;
  }
  return state;
}

Handled SessionRoutes::show(Request* request) {
  co_return request->respond(
      describe(accounts_.find_session(session_cookie(request->exchange->request()))));
}

Handled SessionRoutes::set_up(Request* request) {
  Fields fields(request->body);
  std::string code;
  fields.require("code", code);
  const accounts::Attempt attempt = read_attempt(fields, *request);
  if (auto valid = fields.finish(); !valid) {
    co_return valid;
  }
  co_return welcome(*request, attempt, co_await accounts_.set_up(code, attempt), 201);
}

Handled SessionRoutes::rescue(Request* request) {
  Fields fields(request->body);
  std::string code;
  accounts::Attempt attempt{.address = request->exchange->peer().address};
  fields.require("code", code);
  fields.require("password", attempt.password);
  if (auto valid = fields.finish(); !valid) {
    co_return valid;
  }
  co_return welcome(*request, attempt, co_await accounts_.rescue(code, attempt), 200);
}

Handled SessionRoutes::sign_in(Request* request) {
  Fields fields(request->body);
  const accounts::Attempt attempt = read_attempt(fields, *request);
  if (auto valid = fields.finish(); !valid) {
    co_return valid;
  }
  co_return welcome(*request, attempt, co_await accounts_.sign_in(attempt), 200);
}

std::unexpected<Error> SessionRoutes::turn_away(net::HttpExchange& exchange,
                                                const accounts::Attempt& attempt,
                                                const Error& error) const {
  if (error.fault == Fault::throttled) {
    exchange.add_header("Retry-After", std::to_string(accounts_.retry_after(attempt).count()));
  }
  return std::unexpected(error);
}

Result<> SessionRoutes::welcome(const Request& request, const accounts::Attempt& attempt,
                                const Result<accounts::SignedIn>& signed_in,
                                unsigned status) const {
  if (!signed_in) {
    return turn_away(*request.exchange, attempt, signed_in.error());
  }
  request.exchange->mark_authenticated();
  set_cookie(*request.exchange, signed_in->cookie, limits::session_time);
  return request.respond(describe(signed_in->session), status);
}

Handled SessionRoutes::sign_out(Request* request) {
  co_await accounts_.sign_out(std::string(session_cookie(request->exchange->request())));
  set_cookie(*request->exchange, "", {});
  co_return request->respond_empty();
}

Handled SessionRoutes::reset_password(Request* request) {
  const auto password = co_await accounts_.reset_password(request->parameter);
  co_return password ? request->respond(json::object{{"password", *password}}) : fail(password);
}

}  // namespace patchbay::api
