#include "broker/call_watch.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"

namespace patchbay::broker {

CallWatch::CallWatch(const Executor& executor, mcp::ResultSink& sink,
                     const std::stop_token& caller_stop)
    : sink_(sink),
      caller_stop_(caller_stop),
      caller_link_(caller_stop, stop_),
      alarm_(executor, [this] { check_time(); }) {}

void CallWatch::aim(std::chrono::milliseconds timeout, bool progress_extends,
                    const std::stop_token& interruption) {
  timeout_ = timeout;
  progress_extends_ = progress_extends;
  deadline_ = start_ + timeout;
  alarm_.set(deadline_);
  interruption_link_.emplace(interruption, stop_);
}

void CallWatch::progress(const RawJson& params) {
  if (progress_extends_) {
    renew(timeout_);
  }
  sink_.progress(params);
}

void CallWatch::renew(std::chrono::milliseconds timeout) {
  timeout_ = timeout;
  deadline_ = std::min(Clock::now() + timeout, start_ + limits::longest_call_time);
}

void CallWatch::resume() {
  deadline_ += Clock::now() - std::exchange(paused_at_, never);
  if (!alarm_.is_set()) {
    alarm_.set(deadline_);
  }
}

void CallWatch::check_time() {
  if (paused_at_ != never) {
    return;
  }
  if (Clock::now() < deadline_) {
    alarm_.set(deadline_);
  } else if (stop_.request_stop()) {
    has_expired_ = true;
  }
}

Error CallWatch::explain(Error error) const {
  if (has_expired_) {
    return {Fault::timeout, std::format("The call timed out after {} s, and was cancelled.",
                                        std::chrono::duration<double>(timeout_).count())};
  }
  if (caller_stop_.stop_requested()) {
    return cancelled().error();
  }
  if (stop_.stop_requested()) {
    return {Fault::upstream,
            "The server was disconnected, changed or switched off during the call."};
  }
  return error;
}

}  // namespace patchbay::broker
