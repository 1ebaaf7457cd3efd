#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "api/agent_routes.hpp"
#include "api/approval_routes.hpp"
#include "api/backup_routes.hpp"
#include "api/chat_routes.hpp"
#include "api/file_routes.hpp"
#include "api/firmware_routes.hpp"
#include "api/machine_routes.hpp"
#include "api/message_routes.hpp"
#include "api/provider_routes.hpp"
#include "api/schedule_routes.hpp"
#include "api/server_routes.hpp"
#include "api/session_routes.hpp"
#include "api/settings_routes.hpp"
#include "api/system_routes.hpp"
#include "api/token_routes.hpp"
#include "api/tool_routes.hpp"

namespace patchbay::api {

inline constexpr std::string_view api_root = "/api/v1";

struct Handlers {
  SessionRoutes session;
  ServerRoutes servers;
  ToolRoutes tools;
  ProviderRoutes providers;
  AgentRoutes agents;
  ApprovalRoutes approvals;
  ChatRoutes chats;
  MessageRoutes messages;
  FileRoutes files;
  TokenRoutes tokens;
  SettingsRoutes settings;
  SystemRoutes system;
  BackupRoutes backups;
  ScheduleRoutes schedule;
  /// Only a board has these two.
  std::optional<MachineRoutes> machine;
  std::optional<FirmwareRoutes> firmware;
};

/// The JSON API: one table of routes, and all that is checked before a handler runs.
class Api {
 public:
  Api(Handlers handlers, MemoryBudget& budget);
  Api(const Api&) = delete;
  Api& operator=(const Api&) = delete;
  ~Api() = default;

  /// For a path under `api_root`.
  Task<> handle(net::HttpExchange* exchange);

 private:
  /// The owner is a person, or before setup whoever has the setup code.
  enum class Access : std::uint8_t { anyone, administrator, person, owner, admin_socket };

  struct Route {
    std::string_view method;
    std::string_view path;  ///< Up to two segments may be "{}".
    Access access;
    std::function<Handled(Request*)> handler;
    bool takes_file = false;  ///< The body is of any type and size, and the handler reads it.
  };

  std::vector<Route> make_routes();
  Result<Principal> admit(Access access, net::HttpExchange& exchange);
  Handled serve(const Route* route, Request* request);

  Handlers handlers_;
  MemoryBudget& budget_;
  std::vector<Route> routes_;
};

}  // namespace patchbay::api
