#include "api/api.hpp"

#include "net/url.hpp"

namespace patchbay::api {
namespace {

/// A parsed body can be this many times the size of its text.
constexpr std::size_t parsed_size_factor = 8;

/// The decoded segments that stand for each "{}", if `path` fits `pattern`.
std::optional<std::array<std::string, 2>> match(std::string_view pattern, std::string_view path) {
  std::array<std::string, 2> parameters;
  for (std::string& parameter : parameters) {
    const std::size_t open = pattern.find("{}");
    if (open == std::string_view::npos || !path.starts_with(pattern.substr(0, open))) {
      break;
    }
    const std::string_view segment = path.substr(open, path.find('/', open) - open);
    parameter = net::decode_segment(segment).value_or("");
    if (parameter.empty()) {
      return std::nullopt;
    }
    pattern.remove_prefix(open + 2);
    path.remove_prefix(open + segment.size());
  }
  return path == pattern ? std::optional(std::move(parameters)) : std::nullopt;
}

Handled refuse_without_board(Request* /*request*/) {
  co_return fail(Fault::not_found,
                 "This is no board. Its own system updates it, and sets its address and clock.");
}

}  // namespace

Api::Api(Handlers handlers, MemoryBudget& budget)
    : handlers_(std::move(handlers)), budget_(budget), routes_(make_routes()) {}

std::vector<Api::Route> Api::make_routes() {
  auto& [session, servers, tools, providers, agents, approvals, chats, messages, files, tokens,
         settings, system, backups, schedule, machine, firmware] = handlers_;
  const auto to = [](auto& routes, auto handler) { return std::bind_front(handler, &routes); };
  const auto on_board = [&](auto& routes, auto handler) -> std::function<Handled(Request*)> {
    return routes ? to(*routes, handler) : std::function(refuse_without_board);
  };
  using enum Access;
  return {
      {"GET", "/session", anyone, to(session, &SessionRoutes::show)},
      {"POST", "/setup", anyone, to(session, &SessionRoutes::set_up)},
      {"POST", "/password-reset", anyone, to(session, &SessionRoutes::rescue)},
      {"POST", "/session", anyone, to(session, &SessionRoutes::sign_in)},
      {"DELETE", "/session", administrator, to(session, &SessionRoutes::sign_out)},
      {"POST", "/users/{}/reset-password", admin_socket,
       to(session, &SessionRoutes::reset_password)},

      {"GET", "/servers", administrator, to(servers, &ServerRoutes::list)},
      {"POST", "/servers", administrator, to(servers, &ServerRoutes::add)},
      {"GET", "/servers/{}", administrator, to(servers, &ServerRoutes::show)},
      {"PATCH", "/servers/{}", administrator, to(servers, &ServerRoutes::update)},
      {"DELETE", "/servers/{}", administrator, to(servers, &ServerRoutes::remove)},
      {"POST", "/servers/{}/disconnect", administrator, to(servers, &ServerRoutes::disconnect)},
      {"POST", "/servers/{}/reconnect", administrator, to(servers, &ServerRoutes::reconnect)},
      {"GET", "/servers/{}/log", administrator, to(servers, &ServerRoutes::show_log)},
      {"GET", "/servers/{}/tools", administrator, to(tools, &ToolRoutes::list)},
      {"POST", "/servers/{}/discover", administrator, to(tools, &ToolRoutes::discover)},
      {"POST", "/servers/{}/call", administrator, to(tools, &ToolRoutes::call)},

      {"GET", "/providers", administrator, to(providers, &ProviderRoutes::list)},
      {"POST", "/providers", administrator, to(providers, &ProviderRoutes::add)},
      {"GET", "/providers/{}", administrator, to(providers, &ProviderRoutes::show)},
      {"PATCH", "/providers/{}", administrator, to(providers, &ProviderRoutes::update)},
      {"DELETE", "/providers/{}", administrator, to(providers, &ProviderRoutes::remove)},
      {"GET", "/providers/{}/models", administrator, to(providers, &ProviderRoutes::list_models)},
      {"POST", "/providers/{}/test", administrator, to(providers, &ProviderRoutes::test)},

      {"GET", "/agents", administrator, to(agents, &AgentRoutes::list)},
      {"POST", "/agents", administrator, to(agents, &AgentRoutes::add)},
      {"GET", "/agents/{}", administrator, to(agents, &AgentRoutes::show)},
      {"PATCH", "/agents/{}", administrator, to(agents, &AgentRoutes::update)},
      {"DELETE", "/agents/{}", administrator, to(agents, &AgentRoutes::remove)},
      {"PUT", "/agents/{}/servers/{}", administrator, to(agents, &AgentRoutes::bind)},
      {"DELETE", "/agents/{}/servers/{}", administrator, to(agents, &AgentRoutes::unbind)},

      {"GET", "/approvals", administrator, to(approvals, &ApprovalRoutes::list)},
      {"POST", "/approvals/{}", person, to(approvals, &ApprovalRoutes::answer)},
      {"GET", "/allowances", administrator, to(approvals, &ApprovalRoutes::list_allowances)},
      {"DELETE", "/allowances/{}", administrator, to(approvals, &ApprovalRoutes::disallow)},

      {"GET", "/chats", administrator, to(chats, &ChatRoutes::list)},
      {"POST", "/chats", administrator, to(chats, &ChatRoutes::create)},
      {"GET", "/chats/{}", administrator, to(chats, &ChatRoutes::show)},
      {"PATCH", "/chats/{}", administrator, to(chats, &ChatRoutes::update)},
      {"DELETE", "/chats/{}", administrator, to(chats, &ChatRoutes::remove)},
      {"POST", "/chats/{}/stop", administrator, to(chats, &ChatRoutes::stop)},
      {"GET", "/chats/{}/messages", administrator, to(messages, &MessageRoutes::list)},
      {"POST", "/chats/{}/messages", administrator, to(messages, &MessageRoutes::send)},
      {"GET", "/chats/{}/events", administrator, to(messages, &MessageRoutes::follow)},
      {"GET", "/chats/{}/export", administrator, to(messages, &MessageRoutes::export_chat)},
      {"GET", "/chats/{}/files", administrator, to(files, &FileRoutes::list)},
      {"GET", "/chats/{}/room", administrator, to(files, &FileRoutes::check_room)},
      {"POST", "/chats/{}/files", administrator, to(files, &FileRoutes::upload), true},
      {"GET", "/chats/{}/files/{}", administrator, to(files, &FileRoutes::download)},
      {"DELETE", "/chats/{}/files/{}", administrator, to(files, &FileRoutes::remove)},

      {"GET", "/tokens", administrator, to(tokens, &TokenRoutes::list)},
      {"POST", "/tokens", administrator, to(tokens, &TokenRoutes::create)},
      {"DELETE", "/tokens/{}", administrator, to(tokens, &TokenRoutes::revoke)},

      {"GET", "/settings", administrator, to(settings, &SettingsRoutes::show)},
      {"PATCH", "/settings", administrator, to(settings, &SettingsRoutes::update)},
      {"PUT", "/certificate", administrator, to(settings, &SettingsRoutes::upload_certificate)},
      {"DELETE", "/certificate", administrator, to(settings, &SettingsRoutes::remove_certificate)},

      {"GET", "/system", administrator, to(system, &SystemRoutes::show)},
      {"GET", "/system/log", administrator, to(system, &SystemRoutes::show_log)},
      {"GET", "/audit", administrator, to(system, &SystemRoutes::list_calls)},

      // A backup holds every secret, so no token gets one.
      {"POST", "/backups", person, to(backups, &BackupRoutes::prepare)},
      {"GET", "/backups/{}", person, to(backups, &BackupRoutes::download)},
      {"GET", "/backup-schedule", administrator, to(schedule, &ScheduleRoutes::show)},
      {"PATCH", "/backup-schedule", person, to(schedule, &ScheduleRoutes::update)},
      {"POST", "/backup-schedule/run", person, to(schedule, &ScheduleRoutes::run_now)},
      {"POST", "/restore/preview", owner, to(backups, &BackupRoutes::preview), true},
      {"POST", "/restore", owner, to(backups, &BackupRoutes::restore), true},
      {"POST", "/system/factory-reset", person, to(backups, &BackupRoutes::reset)},

      {"GET", "/machine", administrator, on_board(machine, &MachineRoutes::show)},
      {"PATCH", "/machine", administrator, on_board(machine, &MachineRoutes::update)},
      {"PUT", "/machine/network", administrator, on_board(machine, &MachineRoutes::try_network)},
      {"POST", "/machine/network/confirm", administrator,
       on_board(machine, &MachineRoutes::confirm_network)},
      {"DELETE", "/machine/network/pending", administrator,
       on_board(machine, &MachineRoutes::undo_network)},
      {"POST", "/machine/reboot", administrator, on_board(machine, &MachineRoutes::reboot)},
      {"GET", "/firmware", administrator, on_board(firmware, &FirmwareRoutes::show)},
      {"POST", "/firmware", administrator, on_board(firmware, &FirmwareRoutes::upload), true},
      {"POST", "/firmware/fetch", administrator, on_board(firmware, &FirmwareRoutes::fetch)},
      {"DELETE", "/firmware/install", administrator, on_board(firmware, &FirmwareRoutes::cancel)},
  };
}

Task<> Api::handle(net::HttpExchange* exchange) {
  const net::HttpHead& head = exchange->request();
  exchange->add_header("Cache-Control", "no-store");
  Request request{.exchange = exchange, .body_lease{budget_, MemoryBudget::Need::essential}};
  const Route* chosen = nullptr;
  std::string allowed;
  for (const Route& route : routes_) {
    if (auto parameters = match(route.path, head.path().substr(api_root.size()))) {
      allowed.append(allowed.empty() ? "" : ", ").append(route.method);
      chosen = route.method == head.method ? &route : chosen;
      request.parameter = std::move(parameters->front());
      request.inner_parameter = std::move(parameters->back());
    }
  }
  if (allowed.empty()) {
    respond_error(*exchange,
                  {Fault::not_found, "There is no such route. See /api/v1/openapi.json."});
  } else if (chosen == nullptr) {
    refuse_method(*exchange, allowed);
  } else {
    co_await answer_failure(exchange, serve(chosen, &request));
  }
}

Result<Principal> Api::admit(Access access, net::HttpExchange& exchange) {
  auto principal = access == Access::owner ? handlers_.session.authenticate_owner(exchange)
                                           : handlers_.session.authenticate(exchange);
  if (principal && access == Access::admin_socket && !exchange.peer().is_admin_socket) {
    return fail(Fault::forbidden, "Only the command line on the appliance itself may do this.");
  }
  if (principal && access != Access::administrator && !principal->caller().is_person()) {
    return fail(Fault::forbidden, "Only a person may do this, and no token.");
  }
  return principal;
}

Handled Api::serve(const Route* route, Request* request) {
  net::HttpExchange& exchange = *request->exchange;
  const bool is_public = route->access == Access::anyone;
  if (!is_public) {
    auto principal = admit(route->access, exchange);
    if (!principal) {
      co_return fail(principal);
    }
    request->principal = std::move(*principal);
    exchange.mark_authenticated();
  }
  // A token may delete itself, and is then owed its answer.
  const std::stop_callback on_revoke(
      route->method == "DELETE" ? std::stop_token() : request->principal.revoked,
      [&exchange] { exchange.abort(); });
  const std::size_t limit = is_public ? limits::anonymous_body_bytes : limits::api_body_bytes;
  if (route->takes_file) {
    exchange.hear_out();
  } else if (!exchange.body_done()) {
    // Beside the Origin check, this keeps out the forms of other sites, which cannot send JSON.
    if (!exchange.request().has_type(json_type)) {
      respond_error(exchange, {Fault::invalid, "The Content-Type must be application/json."}, 415);
      co_return Result<>();
    }
    const std::uint64_t length = exchange.request().content_length.value_or(limit);
    if (length <= limit &&
        !request->body_lease.cover(static_cast<std::size_t>(length) * parsed_size_factor)) {
      co_return budget_is_spent();
    }
    auto body = co_await exchange.read_whole_body(limit);
    if (!body) {
      co_return fail(body);
    }
    request->body = std::move(*body);
  }
  co_return co_await route->handler(request);
}

}  // namespace patchbay::api
