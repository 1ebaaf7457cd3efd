#pragma once

#include <stop_token>

#include "chat/archive.hpp"
#include "core/alarm.hpp"
#include "files/files.hpp"

namespace patchbay::chat {

/// Does in small batches what no one should wait for: it indexes new messages, removes what deleted
/// chats have left and files that have expired, and gives their space back. It also finishes what a
/// restart cut short.
class Janitor {
 public:
  Janitor(const Executor& executor, Archive& archive, files::Files& files,
          const storage::Settings& settings);

  /// Has it make a round after `delay` at the latest.
  void call(Clock::duration delay);

  /// Brings the search index up to date.
  Task<> index();

  void close();

 private:
  Task<> make_round();
  Task<bool> remove_retired_chats();
  Task<> expire_files();

  Archive& archive_;
  files::Files& files_;
  const storage::Settings& settings_;
  Alarm alarm_;
  std::stop_source closed_;
  bool is_busy_ = false;
};

}  // namespace patchbay::chat
