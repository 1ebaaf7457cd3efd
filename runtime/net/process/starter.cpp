#include "net/process/starter.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <boost/json/parse.hpp>

#include "core/limits.hpp"
#include "net/process/bubblewrap.hpp"
#include "net/process/survey.hpp"

namespace patchbay::net {
namespace {

/// A file in memory, in the form that `bwrap --args` reads.
Result<Descriptor> store_options(const std::vector<std::string>& options) {
  std::string bytes;
  for (const std::string& option : options) {
    bytes += option;
    bytes += '\0';
  }
  Descriptor file(memfd_create("bwrap-options", MFD_CLOEXEC));
  if (!file || pwrite(file.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    return cannot_start();
  }
  return file;
}

/// Bubblewrap names the sandbox's first process as soon as it has forked, before it mounts
/// anything. If it fails sooner, it names none.
std::optional<pid_t> read_sandbox_init(const Descriptor& info) {
  constexpr int patience_ms = std::chrono::milliseconds(limits::sandbox_trial_time).count();
  std::string text;
  std::array<char, limits::kib> buffer{};
  pollfd readable = {.fd = info.get(), .events = POLLIN};
  while (text.size() < buffer.size() && TEMP_FAILURE_RETRY(poll(&readable, 1, patience_ms)) == 1) {
    const ssize_t count = read(info.get(), buffer.data(), buffer.size());
    if (count <= 0) {
      break;
    }
    text.append(buffer.data(), count);
  }
  boost::system::error_code error;
  const boost::json::value report = boost::json::parse(text, error);
  const boost::json::value* pid = report.find_pointer("/child-pid", error);
  if (pid == nullptr || !pid->is_int64()) {
    return std::nullopt;
  }
  return static_cast<pid_t>(pid->get_int64());
}

}  // namespace

Starter::Starter(Host host)
    : host_(std::move(host)), cgroup_(DelegatedCgroup::claim(own_cgroup())) {}

Result<Started> Starter::start_confined(const Program& program, const Quarters& quarters) {
  // A server's own PATH must have no say in which program confines it.
  const auto bwrap = find_executable("bwrap", child_environment(host_.environment, {}).at("PATH"));
  if (!bwrap) {
    return fail(Fault::unreachable,
                "Bubblewrap is not installed on this machine. Install the package `bubblewrap`.");
  }
  const auto options =
      store_options(bubblewrap_options({.mounts = plan_mounts(survey_host(program, host_)),
                                        .home = quarters.home,
                                        .places = quarters.places,
                                        .environment = program.environment,
                                        .scratch_bytes = program.memory_limit_bytes,
                                        .started_by_root = host_.is_root}));
  if (!options) {
    return fail(options);
  }
  auto info = make_pipe();
  if (!info) {
    return fail(info);
  }
  auto started = start(program, {.argv = {*bwrap, "--args", "3", "--info-fd", "4", "--"},
                                 .extra_descriptors = {options->get(), info->writer.get()}});
  info->writer.reset();
  if (const auto init = read_sandbox_init(info->reader); started && init) {
    started->tree->set_sandbox(*init);
  }
  return started;
}

Result<Started> Starter::start_unconfined(const Program& program, const fs::path& home) {
  Environment environment = program.environment;
  environment.emplace("HOME", home);
  return start(program, {.environment = std::move(environment), .directory = home});
}

Result<Started> Starter::start(const Program& program, Invocation invocation) {
  invocation.argv.push_back(program.executable);
  invocation.argv.insert(invocation.argv.end(), program.args.begin(), program.args.end());
  auto cgroup = cgroup_ ? cgroup_->make_child(program.memory_limit_bytes) : nullptr;
  if (cgroup) {
    invocation.cgroup_entrance = cgroup->entrance();
  }
  auto process = spawn_process(invocation);
  if (!process) {
    return fail(process);
  }
  auto tree = std::make_unique<ProcessTree>(process->pid, std::move(cgroup));
  return Started{std::move(*process), std::move(tree), program.memory_limit_bytes};
}

}  // namespace patchbay::net
