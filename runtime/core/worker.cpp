#include "core/worker.hpp"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <exception>

#include "core/limits.hpp"

namespace patchbay {

Worker::Worker() : thread_(std::make_unique<asio::thread_pool>(1)) {}

Worker::~Worker() {
  thread_->join();
}

void Worker::post(std::move_only_function<void()> job) {
  asio::post(*thread_, std::move(job));
}

Task<> Worker::execute(std::function<void()> job) {
  if (queued_ < limits::worker_queue) {
    ++queued_;
  } else {
    co_await room_.wait();  // A job that ends hands its place straight on, so nobody jumps ahead.
  }
  std::exception_ptr failure;
  const Executor reactor = co_await asio::this_coro::executor;
  const auto hand_over = [&](auto resume) {
    asio::post(*thread_, [&, reactor, resume = std::move(resume)]() mutable {
      try {
        job();
      } catch (...) {
        failure = std::current_exception();
      }
      asio::post(reactor, std::move(resume));
    });
  };
  // The spawned task that awaits this keeps the reactor running meanwhile.
  co_await asio::async_initiate<decltype(as_task), void()>(hand_over, as_task);
  if (!room_.notify_one()) {
    --queued_;
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace patchbay
