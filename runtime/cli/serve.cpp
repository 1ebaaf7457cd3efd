#include "cli/serve.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <boost/asio/co_spawn.hpp>
#include <csignal>
#include <cstdlib>

#include "cli/appliance.hpp"
#include "cli/data_directory.hpp"
#include "core/text.hpp"

namespace patchbay::cli {
namespace {

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  // One heap for all threads, and large blocks such as Argon2's straight back to the system:
  // otherwise resident memory would outgrow what the budget knows of.
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, 512 * limits::kib);
  ::mallopt(M_TRIM_THRESHOLD, 1 * limits::mib);
  // The usual soft limit of 1,024 descriptors is less than the limits on connections allow.
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

Result<std::chrono::milliseconds> default_call_time() {
  const char* const text = std::getenv("MCP_TOOL_CALL_TIMEOUT_MS");
  if (text == nullptr || *text == '\0') {
    return limits::default_call_time;
  }
  const std::chrono::milliseconds time(parse_number<std::int64_t>(text).value_or(0));
  if (time.count() <= 0 || time > limits::longest_call_time) {
    return fail(Fault::invalid, "MCP_TOOL_CALL_TIMEOUT_MS must be a whole number from 1 to {}.",
                std::chrono::milliseconds(limits::longest_call_time).count());
  }
  return time;
}

/// Runs one appliance after another, for as long as they restart.
Result<> run_appliances(ServeOptions options, std::chrono::milliseconds call_time,
                        system::Trial* trial) try {
  Result<> outcome;
  for (std::optional listener = options.listen; listener && outcome;) {
    options.listen = *listener;
    if (trial != nullptr) {
      // Also off trial: a cut after the confirmation leaves the migration to be done again.
      trial->board().watchdog.set_timeout(limits::migration_time);
    }
    settle_data_directory(options.data_directory);
    // Workers only post to the reactor, so its sockets and timers need no locks.
    asio::io_context reactor(BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO);
    Appliance appliance(reactor.get_executor(), options, call_time, trial);
    asio::co_spawn(reactor, appliance.run(),
                   [&](const std::exception_ptr& exception, Result<> ended) {
                     if (exception) {
                       std::rethrow_exception(exception);
                     }
                     outcome = std::move(ended);
                   });
    reactor.run();
    listener = appliance.next_listener();
  }
  return outcome;
} catch (const std::exception& exception) {
  return fail(Fault::internal, "{}", exception.what());
}

}  // namespace

Result<> serve(const ServeOptions& options) {
  prepare_process();
  const auto call_time = default_call_time();
  if (!call_time) {
    return fail(call_time);
  }
  const auto lock = claim_data_directory(options.data_directory);
  if (!lock) {
    return fail(lock);
  }
  if (!options.board_file) {
    return run_appliances(options, *call_time, nullptr);
  }
  board::Board board(*options.board_file);
  system::Trial trial(board, options.data_directory);
  Result<> outcome = run_appliances(options, *call_time, &trial);
  if (!outcome) {
    trial.give_up(outcome.error().message);
  }
  return outcome;
}

}  // namespace patchbay::cli
