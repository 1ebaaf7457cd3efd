#pragma once

#include <chrono>
#include <optional>
#include <stop_token>

#include "core/stop.hpp"
#include "mcp/result_sink.hpp"

namespace patchbay::broker {

/// Stands before a call's sink and keeps the call's time. The clock pauses for a slow reader and
/// for a person, since that is not the server's doing.
class CallWatch final : public mcp::ResultSink {
 public:
  CallWatch(const Executor& executor, mcp::ResultSink& sink, const std::stop_token& caller_stop);

  /// Gives the call `timeout` from its start, and ends it when `interruption` stops.
  void aim(std::chrono::milliseconds timeout, bool progress_extends,
           const std::stop_token& interruption);

  /// Gives the call `timeout` again from now, but no more than `limits::longest_call_time` in all.
  void renew(std::chrono::milliseconds timeout);

  /// Stops the clock while `wait` runs.
  template <class Outcome>
  Task<Outcome> pause_for(Task<Outcome> wait) {
    paused_at_ = Clock::now();
    Outcome outcome = co_await std::move(wait);
    resume();
    co_return outcome;
  }

  /// Stops for any of those causes.
  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

  /// `error`, or the cause of the stop that led to it.
  [[nodiscard]] Error explain(Error error) const;

  [[nodiscard]] std::chrono::milliseconds timeout() const { return timeout_; }
  [[nodiscard]] Clock::duration elapsed() const { return Clock::now() - start_; }

  void begin_member(JsonKey key, char first) override { sink_.begin_member(key, first); }
  void append(std::string_view bytes) override { sink_.append(bytes); }
  void end_member() override { sink_.end_member(); }
  void progress(const RawJson& params) override;
  [[nodiscard]] bool needs_flush() const override { return sink_.needs_flush(); }
  Task<Result<>> flush() override { return pause_for(sink_.flush()); }

 private:
  void resume();
  void check_time();

  mcp::ResultSink& sink_;
  std::stop_token caller_stop_;
  std::stop_source stop_;
  StopLink caller_link_;
  std::optional<StopLink> interruption_link_;
  Clock::time_point start_ = Clock::now();
  std::chrono::milliseconds timeout_{};
  bool progress_extends_ = false;
  /// Moving it is cheaper than moving the alarm, which looks at it when it rings.
  Clock::time_point deadline_ = never;
  Clock::time_point paused_at_ = never;
  bool has_expired_ = false;
  Alarm alarm_;
};

}  // namespace patchbay::broker
