#include "net/process/cgroup.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <format>

#include "core/descriptor.hpp"
#include "core/log.hpp"
#include "net/process/kernel_file.hpp"

namespace patchbay::net {
namespace {

constexpr mode_t directory_mode = 0755;

/// systemd sets this mark for `Delegate=`. Being allowed to write proves nothing: root always is.
bool is_delegated(const fs::path& directory) {
  char mark = 0;
  return getxattr(directory.c_str(), "user.delegate", &mark, 1) == 1 && mark == '1';
}

bool make_directory(const fs::path& directory) {
  return mkdir(directory.c_str(), directory_mode) == 0 || errno == EEXIST;
}

bool share_memory_control(const fs::path& directory) {
  return write_kernel_file(directory / "cgroup.subtree_control", "+memory");
}

void warn_of_refusal(const fs::path& directory) {
  log::warning("The cgroup {} cannot be set up: {}. Servers' memory is watched instead.",
               directory.string(), last_system_error());
}

}  // namespace

Cgroup::~Cgroup() {
  rmdir(directory_.c_str());
}

bool Cgroup::is_populated() const {
  return number_after(read_kernel_file(directory_ / "cgroup.events"), "populated ") != 0;
}

bool Cgroup::ran_out_of_memory() const {
  // A kill without an `oom` event means that the whole machine ran out, not this cgroup.
  const std::string events = read_kernel_file(directory_ / "memory.events");
  return number_after(events, "oom ") != 0 && number_after(events, "oom_kill ") != 0;
}

void Cgroup::kill() const {
  write_kernel_file(directory_ / "cgroup.kill", "1");
}

std::optional<DelegatedCgroup> DelegatedCgroup::claim(const fs::path& own) {
  const fs::path directory = own.filename() == "main" ? own.parent_path() : own;
  if (!is_delegated(directory) ||
      !read_kernel_file(directory / "cgroup.controllers").contains("memory") ||
      (own == directory &&
       read_kernel_file(own / "cgroup.procs") != std::format("{}\n", getpid()))) {
    return std::nullopt;
  }
  const fs::path leaf = directory / "main";
  const fs::path servers = directory / "servers";
  if (!make_directory(leaf) || !write_kernel_file(leaf / "cgroup.procs", "0") ||
      !share_memory_control(directory) || !make_directory(servers) ||
      !share_memory_control(servers)) {
    warn_of_refusal(directory);
    return std::nullopt;
  }
  return DelegatedCgroup(servers);
}

std::unique_ptr<Cgroup> DelegatedCgroup::make_child(std::size_t memory_limit_bytes) {
  const fs::path directory = directory_ / std::format("child-{}", ++made_);
  auto cgroup = std::make_unique<Cgroup>(directory);
  if (!make_directory(directory) ||
      !write_kernel_file(directory / "memory.max", std::to_string(memory_limit_bytes)) ||
      !write_kernel_file(directory / "memory.oom.group", "1")) {
    warn_of_refusal(directory);
    return nullptr;
  }
  // A kernel without swap has no such file.
  write_kernel_file(directory / "memory.swap.max", "0");
  return cgroup;
}

fs::path own_cgroup() {
  constexpr std::string_view unified = "0::";
  const std::string line = read_kernel_file("/proc/self/cgroup");
  if (!line.starts_with(unified)) {
    return {};
  }
  return "/sys/fs/cgroup" + line.substr(unified.size(), line.find('\n') - unified.size());
}

}  // namespace patchbay::net
