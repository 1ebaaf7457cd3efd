#pragma once

#include <cstdint>
#include <optional>

#include "chat/courier.hpp"
#include "chat/output_builder.hpp"

namespace patchbay::chat {

/// One of a turn's calls on its way through the broker. The files in its result last only if they
/// are given to the chat while this lives.
class ServerCall {
 public:
  /// `report` must outlive it. `arguments` are a JSON object, with the tool's own names.
  ServerCall(TurnContext& context, std::int64_t message_id, CallReport& report,
             std::string arguments);

  /// Makes the call, or with `task` takes it up again, and writes its outcome into the report.
  /// Gives false, and writes nothing, if it is left running as a task for after a restart.
  Task<bool> run(std::optional<storage::TaskRecord> task);

  [[nodiscard]] const Courier& courier() const { return courier_; }

 private:
  Task<Result<mcp::Answer>> ask_broker(std::optional<storage::TaskRecord> task);
  Task<Result<>> take_answer(mcp::Answer answer);
  Task<> keep_task(broker::RunningTask task);
  void show_progress(const RawJson& params);
  Turn::Call& change_call();

  TurnContext& context_;
  std::int64_t message_id_;
  CallReport& report_;
  Courier courier_;
  OutputBuilder output_;
};

/// Writes into `report` why its call gave no result.
void report_failure(CallReport& report, const Error& error);

}  // namespace patchbay::chat
