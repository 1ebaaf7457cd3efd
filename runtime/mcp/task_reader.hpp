#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "mcp/message_reader.hpp"

namespace patchbay::mcp {

/// Stands before the sink of a call that may be a task. It keeps what an answer says of the task,
/// and hands on only the call's own result.
class TaskReader final : public ResultSink {
 public:
  /// The result of `tools/call` is the call's own. That of `tasks/get` has it as a member.
  enum class Of : std::uint8_t { call, poll };

  TaskReader(ResultSink& sink, Of of) : sink_(sink), of_(of) {}

  void begin_member(JsonKey key, char first) override;
  void append(std::string_view bytes) override;
  void end_member() override;
  void progress(const RawJson& params) override { sink_.progress(params); }
  [[nodiscard]] bool needs_flush() const override { return sink_.needs_flush(); }
  Task<Result<>> flush() override { return sink_.flush(); }

  /// An object with `taskId`, `status`, `statusMessage`, `pollIntervalMs` and `error`, as far as
  /// they were given and are short.
  [[nodiscard]] std::string task() const { return task_ + '}'; }

  /// Whether a poll has begun to hand a result on, which cannot be taken back.
  [[nodiscard]] bool has_result() const { return result_.has_value(); }

  /// Of that result, once the poll has been answered.
  Result<Answer> finish_result();

 private:
  enum class Member : std::uint8_t { skipped, kept, passed, nested };

  ResultSink& sink_;
  Of of_;
  Member member_ = Member::skipped;
  std::string task_ = "{";
  std::string key_;
  std::string value_;
  std::optional<MessageReader> result_;
};

}  // namespace patchbay::mcp
