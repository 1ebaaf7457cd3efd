#include <sys/xattr.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "net/process/cgroup.hpp"
#include "net/process/kernel_file.hpp"
#include "net/process/process_table.hpp"
#include "net/process/workshop.hpp"

namespace patchbay::net {
namespace {

/// Plain files in the shape of a service's cgroup. They show what is written, not its effect.
class CgroupFiles : public Workshop {
 public:
  CgroupFiles() {
    write_file("unit/cgroup.controllers", "cpu memory pids\n");
    write_file("unit/cgroup.procs", std::format("{}\n", getpid()));
    for (const char* name :
         {"cgroup.subtree_control", "main/cgroup.procs", "servers/cgroup.subtree_control",
          "servers/child-1/memory.max", "servers/child-1/memory.oom.group"}) {
      write_file(unit / name, "");
    }
  }

  void mark_as_delegated() const {
    if (setxattr(unit.c_str(), "user.delegate", "1", 1, 0) != 0) {
      SKIP("/tmp has no extended attributes");
    }
  }

  const fs::path unit = root / "unit";
};

}  // namespace

TEST_CASE_METHOD(CgroupFiles, "a cgroup that is not ours alone is left untouched") {
  SECTION("not delegated") {}
  SECTION("shared with another process") {
    mark_as_delegated();
    write_file("unit/cgroup.procs", std::format("{}\n{}\n", getpid(), getppid()));
  }
  SECTION("without the memory controller") {
    mark_as_delegated();
    write_file("unit/cgroup.controllers", "pids\n");
  }
  CHECK_FALSE(DelegatedCgroup::claim(unit).has_value());
  CHECK(fs::is_empty(unit / "main/cgroup.procs"));
  CHECK(fs::is_empty(unit / "cgroup.subtree_control"));
}

TEST_CASE_METHOD(CgroupFiles, "a delegated cgroup gives each child its own limit") {
  mark_as_delegated();
  auto delegated = DelegatedCgroup::claim(GENERATE(true, false) ? unit : unit / "main");
  REQUIRE(delegated.has_value());
  CHECK(read_kernel_file(unit / "main/cgroup.procs") == "0");
  CHECK(read_kernel_file(unit / "cgroup.subtree_control") == "+memory");

  const auto cgroup = delegated->make_child(limits::mib);
  REQUIRE(cgroup != nullptr);
  CHECK(read_kernel_file(unit / "servers/child-1/memory.max") == "1048576");
  write_file("unit/servers/child-1/memory.events", "max 9\noom 0\noom_kill 0\n");
  CHECK_FALSE(cgroup->ran_out_of_memory());
  write_file("unit/servers/child-1/memory.events", "max 9\noom 1\noom_kill 2\n");
  CHECK(cgroup->ran_out_of_memory());
}

TEST_CASE("a process cannot pose as another's child through its name") {
  const auto entry =
      parse_process("42 (a) Z 1 1 1) S 7 42 9 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 555 0");
  REQUIRE(entry.has_value());
  CHECK(entry->pid == 42);
  CHECK(entry->parent == 7);
  CHECK(entry->session == 9);
  CHECK(entry->start_ticks == 555);
  CHECK_FALSE(entry->has_ended);
  CHECK_FALSE(parse_process("42 (cut) S 7").has_value());
}

}  // namespace patchbay::net
