#include "net/process/launcher.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/alarm.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "net/process/homes.hpp"
#include "net/process/starter.hpp"
#include "net/process/supervisor.hpp"

namespace patchbay::net {
namespace {

/// The first line that an ended child wrote to standard error.
std::string first_complaint(Child& child) {
  std::array<char, limits::log_line_bytes> buffer{};
  boost::system::error_code ignored;
  const std::string_view text(buffer.data(),
                              child.errors().read_some(asio::buffer(buffer), ignored));
  return printable(text.substr(0, text.find('\n')));
}

}  // namespace

class Launcher::State {
 public:
  State(Executor executor, fs::path data_directory, Worker& disk)
      : executor_(std::move(executor)),
        disk_(disk),
        host_{std::move(data_directory), own_environment(), geteuid() == 0} {
    delete_staging_folders(host_.data_directory);
  }

  Task<Confinement> confinement() {
    if (can_confine_) {
      co_return Confinement{.available = true};
    }
    const Result<> trial = co_await try_sandbox();
    can_confine_ = can_confine_ || trial.has_value();
    co_return Confinement{can_confine_, can_confine_ ? "" : trial.error().message};
  }

  Task<Result<std::shared_ptr<Child>>> launch(ChildSpec spec) {
    auto program = co_await disk_.run([&] { return resolve_program(spec, starter().host()); });
    if (!program) {
      co_return fail(program);
    }
    const Confinement sandbox = co_await confinement();
    if (!sandbox.available && !spec.allow_unconfined) {
      co_return fail(Fault::forbidden,
                     "This machine cannot confine the server. {} Or allow this server to run "
                     "unconfined, with access to all that Patchbay has.",
                     sandbox.reason);
    }
    Place staging;
    auto started = co_await disk_.run([&] {
      return make_quarters(starter().host().data_directory, spec, *program, sandbox.available)
          .and_then([&](const Quarters& quarters) {
            staging = spec.has_staging ? quarters.places.front() : Place();
            return sandbox.available ? starter().start_confined(*program, quarters)
                                     : starter().start_unconfined(*program, quarters.home);
          });
    });
    if (!started) {
      co_return fail(started);
    }
    auto [child, supervisor] = supervise(std::move(*started));
    std::erase_if(supervisors_, [](const auto& each) { return each->has_ended(); });
    supervisors_.push_back(supervisor);
    child->staging = std::move(staging);
    co_return child;
  }

  [[nodiscard]] std::size_t running() const {
    return std::ranges::count_if(supervisors_, [](const auto& each) { return !each->has_ended(); });
  }

  Task<> remove_homes(std::string name_prefix) {
    if (!cleaner_) {
      cleaner_.emplace();
    }
    co_await cleaner_->run([&] { delete_homes(host_.data_directory, name_prefix); });
  }

 private:
  struct Supervised {
    std::shared_ptr<Child> child;
    std::shared_ptr<Supervisor> supervisor;
  };

  /// Made at first use and on the worker's thread, since that touches the file system.
  Starter& starter() {
    if (!starter_) {
      Host host = host_;
      if (const auto route = follow(fs::absolute(host.data_directory))) {
        host.data_directory = route->end;
      }
      starter_.emplace(std::move(host));
    }
    return *starter_;
  }

  Supervised supervise(Started started) {
    const auto supervisor = std::make_shared<Supervisor>(executor_, started, disk_, processes_);
    spawn(executor_, Supervisor::run(supervisor));
    Spawned& process = started.process;
    return {
        std::make_shared<Child>(adopt_descriptor(executor_, std::move(process.input)),
                                adopt_descriptor(executor_, std::move(process.output)),
                                adopt_descriptor(executor_, std::move(process.errors)), supervisor),
        supervisor};
  }

  Task<Result<>> try_sandbox() {
    const Program nothing = {.executable = "/bin/sh",
                             .args = {"-c", ":"},
                             .memory_limit_bytes = limits::default_child_memory_bytes};
    auto started = co_await disk_.run([&] { return starter().start_confined(nothing, {}); });
    if (!started) {
      co_return fail(started);
    }
    const auto child = supervise(std::move(*started)).child;
    Alarm patience(executor_, [&] { child->stop(); });
    patience.set_after(limits::sandbox_trial_time);
    const std::string ending = co_await child->wait();
    if (ending == "exited with status 0") {
      co_return Result<>();
    }
    const std::string complaint = first_complaint(*child);
    co_return fail(Fault::unreachable,
                   "Bubblewrap cannot build a sandbox here ({}). Use version 0.8 or later, and let "
                   "Patchbay's user create user namespaces.",
                   complaint.empty() ? "it " + ending : complaint);
  }

  Executor executor_;
  Worker& disk_;
  /// A home may hold thousands of files, and no spool may wait while they are deleted.
  std::optional<Worker> cleaner_;
  const Host host_;
  std::optional<Starter> starter_;
  std::shared_ptr<RecentProcesses> processes_ = std::make_shared<RecentProcesses>();
  std::vector<std::shared_ptr<Supervisor>> supervisors_;
  bool can_confine_ = false;
};

Launcher::Launcher(Executor executor, fs::path data_directory, Worker& disk)
    : state_(std::make_unique<State>(std::move(executor), std::move(data_directory), disk)) {}

Launcher::~Launcher() = default;

Task<Confinement> Launcher::confinement() {
  return state_->confinement();
}

Task<Result<std::shared_ptr<Child>>> Launcher::launch(ChildSpec spec) {
  return state_->launch(std::move(spec));
}

std::size_t Launcher::running() const {
  return state_->running();
}

Task<> Launcher::remove_homes(std::string name_prefix) {
  return state_->remove_homes(std::move(name_prefix));
}

}  // namespace patchbay::net
