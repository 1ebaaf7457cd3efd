#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "broker/file_mask.hpp"
#include "broker/registry.hpp"
#include "chat/archive.hpp"
#include "chat/open_chat.hpp"
#include "core/alarm.hpp"
#include "files/arguments.hpp"
#include "files/staged_folder.hpp"

namespace patchbay::chat {

/// Where a server finds the chat files that it is granted.
struct FileAddress {
  std::string url;     ///< It ends in a slash, for a file's name to follow.
  std::string ca_pem;  ///< Empty unless the local CA vouches for it.
  /// The appliance listens on loopback alone, and the server is elsewhere.
  bool is_out_of_reach = false;
};

/// What one server has of a chat's files for one call, or for a job and its polls. It is in force
/// while one of those calls runs, and then until its record expires.
struct Grant {
  storage::GrantRecord record;
  std::shared_ptr<OpenChat> chat;
  std::size_t calls = 0;
  std::size_t written_files = 0;  ///< Since its last call began.
  std::stop_source ended;
  std::optional<files::StagedFolder> folder;
  Mutex collecting;
  /// Where its job runs, and what keeps that from being ended as idle.
  std::weak_ptr<broker::Upstream> session;
  std::optional<broker::Upstream::Use> hold;
  std::optional<std::stop_callback<std::function<void()>>> on_server_replaced;
};

/// All grants that are in force. Tasks throw `storage::StorageError`.
class Grants {
 public:
  /// Of a server that is reached from the given IP address, or of a child if that is empty.
  using Locate = std::function<FileAddress(std::string_view)>;

  struct Parts {
    Archive& archive;
    files::Files& files;
    const broker::Registry& registry;
    Locate locate;
  };

  Grants(const Executor& executor, Parts parts);

  /// Fails as `unauthorized`.
  [[nodiscard]] Result<std::shared_ptr<Grant>> find(std::string_view key) const;

  // Null if there is none.
  [[nodiscard]] std::shared_ptr<Grant> of_message(std::int64_t message_id) const;
  [[nodiscard]] std::shared_ptr<Grant> of_job(std::int64_t chat_id, std::int64_t server_id,
                                              std::span<const files::Argument> arguments) const;
  [[nodiscard]] bool empty() const { return grants_.empty(); }

  /// A new one, or one from before a restart.
  std::shared_ptr<Grant> add(storage::GrantRecord record, std::shared_ptr<OpenChat> chat);

  /// Gives the address, which is masked from now on.
  FileAddress locate(Grant& grant, std::string_view local_address);

  /// Gives a further key to it.
  static std::string add_key(Grant& grant);

  /// Hides every key, and every address that has been given out.
  [[nodiscard]] const broker::FileMask& mask() const { return mask_; }

  /// Makes what `writer` has written a file of the grant's chat, on its call's card.
  Task<Result<storage::FileRecord>> keep(Grant* grant, const files::FileWriter* writer,
                                         std::string name, std::string stated_type);

  /// Lets it last `limits::grant_linger_time` from now, also through a restart.
  Task<> prolong(Grant* grant);

  /// Keeps the files that the server has written in the grant's folder, and has then left alone for
  /// `quiet_time`. Fails if one of them is lost.
  Task<Result<>> collect(Grant* grant, std::chrono::seconds quiet_time, std::stop_token stop);

  Task<> end(std::shared_ptr<Grant> grant);

  /// Ends the grants whose calls are among those messages.
  Task<> revoke(storage::MessageStore::Range calls);

  /// For when a grant's last call has left it.
  void review();

  /// Waits until no running call has one, but not past `deadline`.
  Task<> await_calls(Clock::time_point deadline);

  /// Lets go of all. Those that were prolonged stay stored.
  void close();

 private:
  void hide_address(const storage::GrantRecord& record);
  Task<Result<>> keep_staged(Grant* grant, std::string name, std::stop_token stop);
  Task<> save(Grant* grant);
  Task<> tend();

  Executor executor_;
  Parts parts_;
  std::vector<std::shared_ptr<Grant>> grants_;
  broker::FileMask mask_;
  Alarm alarm_;
  Signal call_left_;
  bool is_closed_ = false;
};

/// When a grant that is prolonged now expires.
std::int64_t linger_deadline_ms();

}  // namespace patchbay::chat
