#include "api/machine_routes.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/json/value_from.hpp>

#include "api/fields.hpp"
#include "core/limits.hpp"
#include "net/tls/names.hpp"
#include "system/machine.hpp"
#include "system/vitals.hpp"

namespace patchbay::api {
namespace {

using std::chrono::seconds;

json::object describe(const system::Network& network) {
  return {{"address", network.address},
          {"gateway", network.gateway},
          {"dns", json::value_from(network.dns)}};
}

json::value describe(const std::optional<system::Machine::PendingNetwork>& pending) {
  if (!pending) {
    return nullptr;
  }
  const seconds left = std::max(seconds(0), floor<seconds>(pending->deadline - Clock::now()));
  return json::object{{"network", describe(pending->network)}, {"secondsLeft", left.count()}};
}

json::object describe(const system::Machine& machine) {
  const system::MachineSettings& settings = machine.settings();
  return {{"hostName", settings.host_name},
          {"timeServer", settings.time_server},
          {"timeIsSynchronized", system::clock_is_synchronized()},
          {"addresses", json::value_from(system::network_addresses())},
          {"network", describe(settings.network)},
          {"pendingNetwork", describe(machine.pending())},
          {"bootFileProblem", json::value_from(machine.boot_file_problem())}};
}

struct Changes {
  std::optional<std::string> host_name;
  std::optional<std::string> time_server;
  std::optional<std::int64_t> time_ms;
};

bool is_host(const std::string& text) {
  net::ErrorCode is_no_address;
  const auto address = asio::ip::make_address_v4(text, is_no_address);
  return net::is_dns_name(text) || (!is_no_address && address.to_string() == text);
}

bool is_plausible(std::int64_t time_ms) {
  using namespace std::chrono;
  const sys_seconds time = calendar_time(time_ms);
  return time >= sys_days(2025y / 1 / 1) && time < sys_days(2100y / 1 / 1);
}

Result<Changes> read_changes(std::string_view body) {
  Fields fields(body);
  Changes changes;
  if (std::string name; fields.read("hostName", name)) {
    changes.host_name = boost::algorithm::to_lower_copy(name);
    if (name.contains('.') || !net::is_dns_name(*changes.host_name) ||
        changes.host_name == "localhost") {
      fields.refuse({.message = "The host name takes up to 63 letters, digits and inner dashes, "
                                "without .local: for example, patchbay-2."});
    }
  }
  if (std::string server; fields.read("timeServer", server)) {
    changes.time_server = boost::algorithm::to_lower_copy(server);
    if (!server.empty() && !is_host(*changes.time_server)) {
      fields.refuse({.message = "The time server must be a DNS name or an IPv4 address."});
    }
  }
  if (std::int64_t time_ms = 0; fields.read("time", time_ms, "a whole number")) {
    changes.time_ms = time_ms;
    if (!is_plausible(time_ms)) {
      fields.refuse({.message = "time must be in Unix milliseconds, from 2025 to 2099."});
    }
  }
  return fields.finish().transform([&] { return changes; });
}

}  // namespace

Handled MachineRoutes::show(Request* request) {
  co_return request->respond(describe(machine_));
}

Handled MachineRoutes::update(Request* request) {
  const auto changes = read_changes(request->body);
  Result<> done = changes ? Result<>() : fail(changes);
  if (done && changes->host_name) {
    done = co_await machine_.set_host_name(*changes->host_name);
  }
  if (done && changes->time_server) {
    done = co_await machine_.set_time_server(*changes->time_server);
  }
  if (done && changes->time_ms) {
    done = co_await machine_.control().run({"clock", std::to_string(*changes->time_ms / 1000)});
    // The image refuses a time before it was made.
    done = done.transform_error(
        [](const Error& error) { return Error{Fault::invalid, error.message}; });
  }
  if (done) {
    done = co_await certificates_.refresh();
  }
  co_return done ? request->respond(describe(machine_)) : done;
}

Handled MachineRoutes::try_network(Request* request) {
  Fields fields(request->body);
  system::Network network;
  std::int64_t patience = limits::usual_confirm_time.count();
  fields.require("address", network.address);
  fields.read("gateway", network.gateway);
  fields.read("dns", network.dns, "an array of strings");
  fields.read_within("confirmSeconds", patience, 1, limits::longest_confirm_time.count());
  const Result<> begun =
      fields.finish()
          .and_then([&] { return system::normalize(network); })
          .and_then([&](auto checked) { return machine_.try_network(checked, seconds(patience)); });
  co_return begun ? request->respond(describe(machine_), 202) : begun;
}

Handled MachineRoutes::confirm_network(Request* request) {
  const Result<> confirmed = co_await machine_.confirm_network(request->exchange->peer());
  co_return confirmed ? request->respond(describe(machine_)) : confirmed;
}

Handled MachineRoutes::undo_network(Request* request) {
  const Result<> undone = co_await machine_.undo_network();
  co_return undone ? request->respond(describe(machine_)) : undone;
}

Handled MachineRoutes::reboot(Request* request) {
  machine_.reboot();
  co_return request->respond(json::object(), 202);
}

}  // namespace patchbay::api
