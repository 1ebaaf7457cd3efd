#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "chat/turn_context.hpp"

namespace patchbay::chat {

/// Runs the calls of one answer, up to `limits::parallel_calls` at once, and stores each outcome as
/// it comes. Whatever becomes of a call, it is never made twice.
class CallRound {
 public:
  /// `offer` must outlive it.
  CallRound(TurnContext& context, const ToolOffer& offer) : context_(context), offer_(offer) {}

  /// Stores `answer` with a message for each call, runs them, and ends when all have.
  Task<> run(MessageRecord answer, std::vector<llm::ToolCall> calls);

  /// The same for the calls of a stored answer that a restart found running as tasks.
  Task<> resume(std::vector<storage::TaskRecord> tasks);

  /// Whether one is left running, for after a restart.
  [[nodiscard]] bool has_left_task() const { return has_left_task_; }

 private:
  struct Call {
    CallReport report;
    std::int64_t message_id = 0;
    std::optional<storage::TaskRecord> task;
  };

  Task<> run_all();
  Task<> take_calls();
  Task<> run_call(Call* call);
  Task<> read_file(CallReport* report, std::string arguments);

  TurnContext& context_;
  const ToolOffer& offer_;
  std::vector<Call> calls_;
  std::size_t next_ = 0;
  std::size_t takers_ = 0;
  Signal taker_ended_;
  std::exception_ptr failure_;
  bool has_left_task_ = false;
};

}  // namespace patchbay::chat
