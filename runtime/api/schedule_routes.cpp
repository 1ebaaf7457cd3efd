#include "api/schedule_routes.hpp"

#include "accounts/credentials.hpp"
#include "api/fields.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "system/scheduler.hpp"

namespace patchbay::api {
namespace {

json::object describe(const system::Scheduler& scheduler) {
  const storage::BackupSchedule& schedule = scheduler.schedule();
  json::object described{{"destination", schedule.destination},
                         {"hourUtc", schedule.hour_utc},
                         {"keep", schedule.keep},
                         {"hasPassphrase", !schedule.passphrase.empty()},
                         {"isRunning", scheduler.is_running()},
                         {"lastSuccess", nullptr},
                         {"lastFailure", nullptr}};
  if (schedule.success_ms) {
    described["lastSuccess"] = json::object{
        {"time", *schedule.success_ms}, {"file", schedule.file}, {"bytes", schedule.bytes}};
  }
  if (schedule.failure_ms) {
    described["lastFailure"] =
        json::object{{"time", *schedule.failure_ms}, {"message", printable(schedule.failure)}};
  }
  return described;
}

Result<> edit_schedule(std::string_view body, storage::BackupSchedule& schedule) {
  Fields fields(body);
  for (const char* name : {"hasPassphrase", "isRunning", "lastSuccess", "lastFailure"}) {
    fields.ignore(name);
  }
  fields.read("destination", schedule.destination);
  fields.read_within("hourUtc", schedule.hour_utc, 0, 23);
  fields.read_within("keep", schedule.keep, 1, limits::kept_backups);
  const bool has_passphrase = fields.read("passphrase", schedule.passphrase);
  return fields.finish().and_then([&] {
    return has_passphrase ? accounts::check_password(schedule.passphrase, "passphrase")
                          : Result<>();
  });
}

}  // namespace

Handled ScheduleRoutes::show(Request* request) {
  co_return request->respond(describe(scheduler_));
}

Handled ScheduleRoutes::update(Request* request) {
  const Result<> changed =
      co_await scheduler_.change(std::bind_front(edit_schedule, std::string_view(request->body)));
  co_return changed ? request->respond(describe(scheduler_)) : changed;
}

Handled ScheduleRoutes::run_now(Request* request) {
  const Result<> begun = scheduler_.run_now();
  co_return begun ? request->respond(describe(scheduler_), 202) : begun;
}

}  // namespace patchbay::api
