#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "broker/approvals.hpp"
#include "core/signal.hpp"
#include "storage/message_store.hpp"

namespace patchbay::chat {

/// A running turn as its followers see it. Nothing is queued for them: each remembers how far it
/// has come and catches up at its own pace, so a slow one costs no memory and holds up no one.
class Turn {
 public:
  /// The answer that is being written. Within one attempt, its text and reasoning only grow.
  struct Draft {
    std::uint64_t attempt = 0;
    std::string text;
    std::string reasoning;
    std::string status;
  };

  /// A call that has not ended.
  struct Call {
    std::uint64_t version = 0;
    const broker::Approval* approval = nullptr;
    std::optional<double> progress;
    std::optional<double> total;
    std::string message;
    bool is_task = false;
  };

  /// Wakes the followers, on the reactor's next turn.
  void note_change();

  void note_stored(const storage::MessageRecord& message);
  void note_stored(std::int64_t message_id);
  void restart_draft(std::string status = {});

  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// The ids of its messages, each time that one was stored.
  [[nodiscard]] const std::vector<std::int64_t>& stored() const { return stored_; }

  /// A copy of one of the last few, if it is short, which spares a read. Otherwise null.
  [[nodiscard]] const storage::MessageRecord* recent(std::int64_t id) const;

  /// Waits for a version after `seen`. Gives false at a stop.
  Task<bool> wait_after(std::uint64_t seen, std::stop_token until);
  Task<> await_end();

  /// Stops it for a shutdown, which unlike its user's Stop leaves the work of servers running.
  void suspend();

  std::stop_source stop;
  Draft draft;
  /// By the ids of their messages.
  std::map<std::int64_t, Call> calls;
  bool has_ended = false;
  bool is_suspended = false;

 private:
  std::uint64_t version_ = 0;
  Signal changed_;
  std::vector<std::int64_t> stored_;
  std::map<std::int64_t, storage::MessageRecord> recent_;
};

}  // namespace patchbay::chat
