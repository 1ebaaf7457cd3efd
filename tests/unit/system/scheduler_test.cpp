#include "system/scheduler.hpp"

#include <catch2/catch_test_macros.hpp>

namespace patchbay::system {
namespace {

using namespace std::chrono_literals;

std::int64_t at(std::chrono::minutes since_midnight) {
  const auto time = std::chrono::sys_days(2030y / 3 / 1) + since_midnight;
  return std::chrono::milliseconds(time.time_since_epoch()).count();
}

TEST_CASE("A backup is due at once, and then once a day at its hour") {
  storage::BackupSchedule schedule{.hour_utc = 2};
  CHECK_FALSE(is_due(schedule, at(0h)));
  schedule.destination = "usb";
  CHECK(is_due(schedule, at(0h)));

  schedule.success_ms = at(1h);
  CHECK_FALSE(is_due(schedule, at(119min)));
  CHECK(is_due(schedule, at(2h)));
  schedule.success_ms = at(2h);
  CHECK_FALSE(is_due(schedule, at(25h + 59min)));
  CHECK(is_due(schedule, at(26h)));
}

TEST_CASE("A missed backup is made up for, and a failed one tried again after an hour") {
  storage::BackupSchedule schedule{.destination = "usb", .hour_utc = 2, .success_ms = at(2h)};
  CHECK(is_due(schedule, at(35h)));
  schedule.failure_ms = at(35h);
  CHECK_FALSE(is_due(schedule, at(35h + 59min)));
  CHECK(is_due(schedule, at(36h)));
}

TEST_CASE("A clock that was ahead does not stop the backups once it is corrected") {
  const storage::BackupSchedule schedule{.destination = "usb", .success_ms = at(1000h)};
  CHECK_FALSE(is_due(schedule, at(1000h - 5min)));
  CHECK(is_due(schedule, at(0h)));
}

}  // namespace
}  // namespace patchbay::system
