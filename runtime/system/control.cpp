#include "system/control.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <csignal>

#include "core/limits.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "net/process/spawn.hpp"

namespace patchbay::system {
namespace {

/// Of what the pipe holds now.
std::string first_line(const Descriptor& pipe) {
  std::string text(limits::log_line_bytes, '\0');
  ::fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
  text.resize(std::max<ssize_t>(::read(pipe.get(), text.data(), text.size()), 0));
  return printable(text.substr(0, text.find('\n')));
}

Result<std::string> run_to_end(const std::vector<std::string>& argv) {
  const auto process =
      net::spawn_process({.argv = argv, .environment{{"PATH", "/usr/sbin:/usr/bin:/sbin:/bin"}}});
  if (!process) {
    return fail(Fault::internal, "The board's control program cannot be started.");
  }
  pollfd ended{.fd = process->pidfd.get(), .events = POLLIN};
  const int patience_ms = std::chrono::milliseconds(limits::control_time).count();
  if (TEMP_FAILURE_RETRY(::poll(&ended, 1, patience_ms)) != 1) {
    ::killpg(process->pid, SIGKILL);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(process->pid, &status, 0));
  if (status == 0) {
    return first_line(process->output);
  }
  if (const std::string complaint = first_line(process->errors); !complaint.empty()) {
    return fail(Fault::internal, "{}", complaint);
  }
  return fail(Fault::internal, "The board's \"{}\" failed, or took over {}.", argv.at(1),
              limits::control_time);
}

}  // namespace

Task<Result<std::string>> Control::ask(std::vector<std::string> words) {
  words.insert(words.begin(), program_);
  co_return co_await worker_.run([&] { return run_to_end(words); });
}

Task<Result<>> Control::run(std::vector<std::string> words) {
  const auto answer = co_await ask(std::move(words));
  co_return answer ? Result<>() : fail(answer);
}

Task<> Control::tell(std::vector<std::string> words) {
  if (const auto answer = co_await ask(words); !answer) {
    log::error("The board could not do \"{}\". {}", words.front(), answer.error().message);
  }
}

}  // namespace patchbay::system
