#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

#include "core/signal.hpp"
#include "core/task.hpp"

namespace boost::asio {
class thread_pool;
}

namespace patchbay {

/// One thread for work that would block the reactor. Jobs run in the order given, and at most
/// `limits::worker_queue` are queued: further callers wait on the reactor.
class Worker {
 public:
  Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Runs `job` on the worker's thread and gives its value, or rethrows its exception. A job is
  /// never abandoned, so it may refer to the locals of the task that awaits it.
  template <class Job, class Value = std::invoke_result_t<Job&>>
  Task<Value> run(Job job) {
    if constexpr (std::is_void_v<Value>) {
      co_await execute(std::ref(job));
    } else {
      std::optional<Value> value;
      co_await execute([&] { value.emplace(job()); });
      co_return std::move(value).value();
    }
  }

  /// Runs `job`, which must own all that it uses and not throw, without waiting for it.
  void post(std::move_only_function<void()> job);

 private:
  Task<> execute(std::function<void()> job);

  std::unique_ptr<asio::thread_pool> thread_;
  std::size_t queued_ = 0;
  Signal room_;
};

}  // namespace patchbay
