#include "broker/server.hpp"

#include <algorithm>
#include <ranges>

namespace patchbay::broker {

Server::Server(const UpstreamServices& services, storage::ServerRecord record,
               ChangeFeed& all_changes)
    : services_(services),
      state_(std::make_shared<ServerState>(std::move(record), std::make_shared<Naming>(),
                                           ServerLog(services.budget), ChangeFeed(&all_changes))) {
  state_->log.hide_secrets_of(state_->record.connection);
}

std::shared_ptr<Upstream> Server::upstream(const Caller& caller) {
  return upstream(scope_of(caller, record().connection.sharing));
}

bool Server::has_served(Scope scope) const {
  const auto found = upstreams_.find(scope);
  return found != upstreams_.end() && found->second->has_ever_connected();
}

std::shared_ptr<Upstream> Server::upstream(Scope scope) {
  if (const auto found = upstreams_.find(scope); found != upstreams_.end()) {
    return found->second;
  }
  auto upstream = std::make_shared<Upstream>(services_, state_, scope);
  if (record().is_active && !removed_.stop_requested()) {
    make_room();
    upstreams_.emplace(scope, upstream);
  } else {
    upstream->retire();
  }
  return upstream;
}

Status Server::status(const Caller& caller) {
  return record().is_active ? upstream(caller)->status() : Status{.state = Status::State::off};
}

void Server::configure(storage::ServerRecord record) {
  const storage::ServerRecord before = std::exchange(state_->record, std::move(record));
  const storage::ServerRecord& now = state_->record;
  const bool starts_anew = now.connection != before.connection || now.is_active != before.is_active;
  if (starts_anew) {
    retire_upstreams();
    state_->log.hide_secrets_of(now.connection);
  }
  if (starts_anew || now.disabled_tools != before.disabled_tools) {
    changes().announce();
  }
}

void Server::rename_tools(Naming naming) {
  if (naming != *state_->naming) {
    state_->naming = std::make_shared<Naming>(std::move(naming));
    changes().announce();
  }
}

void Server::release(Scope scope) {
  if (const auto node = upstreams_.extract(scope)) {
    node.mapped()->retire();
  }
}

// Each chat may have a session of its own, and chats are never done.
void Server::make_room() {
  if (upstreams_.size() < limits::scopes) {
    return;
  }
  const auto unused_since = [](const auto& entry) {
    return entry.first == Scope() ? never : entry.second->unused_since();
  };
  const auto oldest = std::ranges::min_element(upstreams_, {}, unused_since);
  if (unused_since(*oldest) != never) {
    release(oldest->first);
  }
}

void Server::disconnect() {
  for (const auto& upstream : upstreams_ | std::views::values) {
    upstream->disconnect();
  }
}

void Server::forget_catalogues() {
  for (const auto& upstream : upstreams_ | std::views::values) {
    upstream->forget_catalogue();
  }
}

void Server::review_idleness() {
  for (const auto& upstream : upstreams_ | std::views::values) {
    upstream->review_idleness();
  }
}

void Server::remove() {
  removed_.request_stop();
  retire_upstreams();
  changes().announce();
}

void Server::retire_upstreams() {
  std::exchange(replaced_, {}).request_stop();
  for (const auto& upstream : std::exchange(upstreams_, {}) | std::views::values) {
    upstream->retire();
  }
}

}  // namespace patchbay::broker
