#pragma once

#include <chrono>

#include "api/own_address.hpp"
#include "api/site.hpp"
#include "cli/serve.hpp"
#include "gateway/gateway.hpp"

namespace patchbay::cli {

/// Wires the parts together, and starts and stops them in order. It must outlive the reactor's run.
class Appliance {
 public:
  /// Opens the database, and throws `storage::StorageError` if that fails.
  Appliance(const Executor& executor, ServeOptions options,
            std::chrono::milliseconds default_call_time);

  /// Serves until a signal comes, and leaves the reactor only work that ends by itself.
  Task<Result<>> run();

 private:
  api::Handlers make_handlers();
  Task<Result<>> start(std::stop_token stop);
  void announce(const net::TcpEndpoint& endpoint) const;
  Task<> drain();

  Executor executor_;
  ServeOptions options_;
  MemoryBudget budget_;
  storage::Database database_;
  storage::Vault vault_;

  Worker storage_worker_;
  Worker disk_worker_;  ///< Spool files, and starting children.
  Worker slow_worker_;  ///< Password hashes and certificates.

  SpoolArea spools_;
  net::Dialer dialer_;
  net::Launcher launcher_;
  accounts::Tokens tokens_;
  accounts::Accounts accounts_;
  broker::Registry registry_;
  broker::Agents agents_;
  broker::AuditLog audit_;
  broker::Broker broker_;
  gateway::Gateway gateway_;
  chat::Providers providers_;
  chat::Archive archive_;
  files::Files files_;
  chat::Grants grants_;
  chat::Chats chats_;
  net::HttpServer server_;
  api::Certificates certificates_;
  api::OwnAddress own_address_;
  api::Api api_;
  api::Site site_;
};

}  // namespace patchbay::cli
