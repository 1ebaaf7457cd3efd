#pragma once

#include <map>
#include <memory>

#include "broker/upstream.hpp"

namespace patchbay::broker {

/// A configured server, and its upstreams: one for each scope that has used it.
class Server {
 public:
  Server(const UpstreamServices& services, storage::ServerRecord record, ChangeFeed& all_changes);

  [[nodiscard]] const storage::ServerRecord& record() const { return state_->record; }
  [[nodiscard]] const Naming& naming() const { return *state_->naming; }
  [[nodiscard]] ServerLog& log() { return state_->log; }
  [[nodiscard]] ChangeFeed& changes() { return state_->changes; }

  /// Stops when the server is removed.
  [[nodiscard]] std::stop_token removed() const { return removed_.get_token(); }

  /// Stops when it is next removed, switched off, or given another address or credential.
  [[nodiscard]] std::stop_token replaced() const { return replaced_.get_token(); }

  /// Making one connects nothing. That of a server that is off or gone never connects.
  std::shared_ptr<Upstream> upstream(const Caller& caller);
  std::shared_ptr<Upstream> upstream(Scope scope);

  /// Whether that scope has had a session, which may hold what its next call needs.
  [[nodiscard]] bool has_served(Scope scope) const;

  [[nodiscard]] Status status(const Caller& caller);

  /// A new address or credential, or being switched off, ends all sessions and their catalogues.
  void configure(storage::ServerRecord record);
  void rename_tools(Naming naming);

  /// Ends one scope's session and catalogue.
  void release(Scope scope);

  /// For all scopes.
  void disconnect();
  void forget_catalogues();
  void review_idleness();

  void remove();

 private:
  void retire_upstreams();
  void make_room();

  UpstreamServices services_;
  std::shared_ptr<ServerState> state_;
  std::map<Scope, std::shared_ptr<Upstream>> upstreams_;
  std::stop_source removed_;
  std::stop_source replaced_;
};

}  // namespace patchbay::broker
