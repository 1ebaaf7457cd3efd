#include "api/system_routes.hpp"

#include <boost/json/value_from.hpp>

#include "core/log.hpp"
#include "core/text.hpp"
#include "system/vitals.hpp"

namespace patchbay::api {
namespace {

constexpr std::size_t usual_page_rows = 100;

json::value describe(const std::shared_ptr<const net::Identity>& identity) {
  if (!identity) {
    return nullptr;
  }
  const bool is_local = identity->source == net::CertificateSource::local;
  return json::object{
      {"source", is_local ? "local" : "uploaded"},
      {"caFingerprint", is_local ? json::value(identity->ca_fingerprint) : json::value()},
      {"names", json::value_from(identity->names)},
      {"expiresAt", identity->expires_at_ms}};
}

json::object describe(const storage::AuditRow& row) {
  return {{"id", row.id},
          {"time", row.time_ms},
          {"user", row.user},
          {"token", row.token},
          {"origin", json::value_from(row.origin)},
          {"server", row.server},
          {"tool", row.tool},
          {"outcome", json::value_from(row.outcome)},
          {"durationMs", row.duration.count()},
          {"requestBytes", row.request_bytes},
          {"resultBytes", row.result_bytes}};
}

}  // namespace

Handled SystemRoutes::show(Request* request) {
  const net::Confinement confinement = co_await sources_.launcher.confinement();
  const system::Capacity memory = system::memory_capacity();
  const system::Capacity disk = system::disk_capacity(sources_.data_directory);
  co_return request->respond(json::object{
      {"version", PATCHBAY_VERSION},
      {"isBoard", sources_.board_log.has_value()},
      {"time", unix_time_ms()},
      {"uptimeSeconds", floor<std::chrono::seconds>(sources_.run.uptime()).count()},
      {"temperatureCelsius", json::value_from(system::temperature_celsius())},
      {"machineMemory", json::object{{"totalBytes", memory.total_bytes},
                                     {"availableBytes", memory.available_bytes}}},
      {"disk", json::object{{"totalBytes", disk.total_bytes}, {"freeBytes", disk.available_bytes}}},
      {"memory", json::object{{"budgetBytes", sources_.budget.total_bytes()},
                              {"admittedBytes", sources_.budget.admitted_bytes()},
                              {"residentBytes", system::resident_bytes()}}},
      {"connections", sources_.server.connection_count()},
      {"callsInFlight", sources_.calls.count()},
      {"children", sources_.launcher.running()},
      {"confinement", json::object{{"available", confinement.available},
                                   {"reason", printable(confinement.reason)}}},
      {"certificate", describe(sources_.certificates.identity())},
  });
}

Handled SystemRoutes::show_log(Request* request) {
  const auto lines = sources_.board_log ? system::last_lines(*sources_.board_log) : log::recent();
  co_return request->respond(json::object{{"lines", json::value_from(lines)}});
}

Handled SystemRoutes::list_calls(Request* request) {
  const auto limit = request->number("limit", 1, limits::audit_page_rows);
  const auto before = request->number("before", 1);
  if (!limit || !before) {
    co_return fail(limit ? before : limit);
  }
  const auto rows = co_await sources_.audit.page(
      static_cast<std::size_t>(limit->value_or(usual_page_rows)), *before);
  json::array calls;
  for (const storage::AuditRow& row : rows) {
    calls.emplace_back(describe(row));
  }
  co_return request->respond(json::object{{"calls", std::move(calls)}});
}

}  // namespace patchbay::api
