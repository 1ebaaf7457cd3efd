#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "broker/chat_call.hpp"
#include "chat/name_swap.hpp"
#include "chat/turn_context.hpp"

namespace patchbay::chat {

/// Brings the chat files that one call names to its server, in the way that the server takes them,
/// and decides what becomes of the call's grant. It must not be moved.
class Courier final : public broker::CallFiles {
 public:
  /// `arguments` are JSON, with the tool's own names.
  Courier(TurnContext& context, std::int64_t message_id, std::string arguments);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier();

  [[nodiscard]] std::string_view arguments() const { return arguments_; }

  /// For all that the server says in this call.
  [[nodiscard]] const broker::FileMask& mask() const { return mask_; }

  /// The ids of the files that its grant reads, if it has one.
  [[nodiscard]] std::optional<std::set<std::int64_t>> granted() const {
    return grant_ ? std::optional(grant_->record.file_ids) : std::nullopt;
  }

  Task<Needs> survey(const broker::Target* target) override;
  Task<Result<Handover>> hand_over(const broker::Target* target, std::stop_token stop) override;

  /// The call has become a task, so its grant must outlast a restart.
  Task<> prolong();

  /// For a call that is taken up again after one.
  void recover();

  /// Ends the grant, unless the server's work goes on, and tells `report` what it should know.
  Task<> conclude(CallReport* report, bool has_timed_out);

 private:
  [[nodiscard]] bool uses(storage::FileForm form) const;
  void join(std::shared_ptr<Grant> grant);
  void open_grant(bool is_aware);
  Result<FileAddress> locate();
  [[nodiscard]] std::string describe_grant(const FileAddress& address,
                                           const broker::Target& target);

  TurnContext& context_;
  Grants& grants_;
  std::int64_t message_id_;
  std::string arguments_;
  broker::FileMask mask_;
  std::vector<Mention> mentions_;
  /// What to say if the tool fails, having been given a name that it may not know what to do with.
  std::string doubt_;
  /// That of the job that this call polls, until the call is handed over.
  std::weak_ptr<Grant> job_;
  std::shared_ptr<Grant> grant_;
  /// Where the call was handed over, if it was.
  std::int64_t server_id_ = 0;
  std::shared_ptr<broker::Upstream> session_;
  std::optional<Spool> swapped_;
  std::optional<Handover> handover_;
};

}  // namespace patchbay::chat
