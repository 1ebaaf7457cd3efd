#include "cli/appliance.hpp"

#include <boost/asio/basic_signal_set.hpp>
#include <csignal>
#include <iostream>

#include "cli/data_directory.hpp"
#include "core/log.hpp"
#include "net/local_socket.hpp"
#include "net/tls/interfaces.hpp"

namespace patchbay::cli {

Appliance::Appliance(const Executor& executor, ServeOptions options,
                     std::chrono::milliseconds default_call_time)
    : executor_(executor),
      options_(std::move(options)),
      budget_(options_.memory_budget_bytes),
      database_(options_.data_directory),
      vault_(options_.data_directory),
      spools_{.directory = options_.data_directory, .disk = disk_worker_, .budget = budget_},
      dialer_(executor, budget_),
      launcher_(executor, options_.data_directory, disk_worker_),
      tokens_(database_, storage_worker_),
      accounts_(database_, tokens_, storage_worker_, slow_worker_),
      registry_({.database = database_, .vault = vault_, .worker = storage_worker_}, dialer_,
                spools_, launcher_, default_call_time),
      agents_(database_, storage_worker_, registry_.changes()),
      audit_(executor, database_, storage_worker_),
      broker_(executor, registry_, audit_, budget_),
      gateway_(broker_, registry_, agents_, tokens_, spools_),
      providers_({database_, vault_}, storage_worker_, dialer_),
      archive_(database_, storage_worker_),
      files_(database_, storage_worker_, budget_, options_.data_directory, registry_.settings()),
      grants_(executor, {archive_, files_, registry_,
                         std::bind_front(&api::OwnAddress::locate, &own_address_)}),
      chats_(executor,
             {archive_, files_, spools_, broker_, registry_, agents_, providers_, grants_}),
      server_(executor, budget_, std::bind_front(&api::Site::handle, &site_)),
      certificates_(options_.data_directory / "tls", slow_worker_, registry_.settings(), server_),
      own_address_(registry_.settings(), certificates_),
      api_(make_handlers(), budget_),
      site_(registry_.settings(), certificates_, api_,
            {grants_, archive_, files_, chats_.janitor()},
            std::bind_front(&gateway::Gateway::handle, &gateway_)) {}

api::Handlers Appliance::make_handlers() {
  const api::Directory directory{registry_, providers_, agents_};
  return {.session{accounts_, tokens_},
          .servers = api::ServerRoutes(registry_),
          .tools{registry_, broker_, spools_},
          .providers = api::ProviderRoutes(providers_),
          .agents{agents_, directory},
          .approvals{broker_.approvals(), chats_, archive_, directory},
          .chats{chats_, archive_, directory},
          .messages = api::MessageRoutes({chats_, archive_, budget_, directory}),
          .files{chats_, archive_, files_},
          .tokens = api::TokenRoutes(tokens_),
          .settings{registry_, certificates_, chats_.janitor()},
          .system = api::SystemRoutes({.budget = budget_,
                                       .server = server_,
                                       .calls = broker_.admission(),
                                       .launcher = launcher_,
                                       .certificates = certificates_,
                                       .audit = audit_})};
}

Task<Result<>> Appliance::run() {
  asio::basic_signal_set<Executor> signals(executor_, SIGTERM, SIGINT);
  const std::stop_source stop;
  if (auto started = co_await start(stop.get_token()); !started) {
    co_return started;
  }
  co_await signals.async_wait(as_task);
  signals.clear();  // A second signal ends the program at once.
  stop.request_stop();
  co_await drain();
  co_return Result<>();
}

Task<Result<>> Appliance::start(std::stop_token stop) {
  auto listener = net::listen_tcp(executor_, options_.listen);
  if (!listener) {
    co_return fail(listener);
  }
  const net::TcpEndpoint endpoint = net::as_tcp(listener->local_endpoint()).value();
  const bool needs_tls = !endpoint.address().is_loopback();
  if (auto enabled = needs_tls ? co_await certificates_.enable() : Result<>(); !enabled) {
    co_return enabled;
  }
  auto admin = net::listen_local(executor_, options_.data_directory / admin_socket_name);
  if (!admin) {
    co_return fail(admin);
  }
  if (needs_tls) {
    spawn(executor_, certificates_.keep_current(stop));
  }
  own_address_.set_listener(endpoint);
  co_await chats_.resume();
  server_.serve(std::move(*listener));
  server_.serve(std::move(*admin));
  chats_.janitor().call(limits::index_delay);
  announce(endpoint);
  co_return Result<>();
}

void Appliance::announce(const net::TcpEndpoint& endpoint) const {
  std::vector<std::string> addresses{endpoint.address().to_string()};
  if (endpoint.address().is_unspecified()) {
    addresses = net::interface_addresses().value_or(addresses);
  }
  std::string text;
  for (const std::string& name : addresses) {
    const auto address = asio::ip::make_address(name);
    if (address.is_v4() || endpoint.address().is_v6()) {
      text += std::format("Patchbay is listening on {}://{}\n",
                          address.is_loopback() ? "http" : "https",
                          net::to_authority({address, endpoint.port()}));
    }
  }
  if (accounts_.setup_required()) {
    text += std::format("Setup code: {}\n", accounts_.setup_code());
  }
  std::cout << text << std::flush;
}

Task<> Appliance::drain() {
  log::info("Stopping. Running calls and turns have {} to finish.", limits::drain_time);
  std::error_code gone;
  std::filesystem::remove(options_.data_directory / admin_socket_name, gone);
  gateway_.close();
  chats_.close();
  broker_.approvals().close();
  const Clock::time_point deadline = Clock::now() + limits::drain_time;
  co_await grants_.await_calls(deadline);  // Their servers have yet to connect for their files.
  co_await server_.drain(deadline);
  co_await chats_.drain(deadline);
  providers_.close();
  registry_.close();
  // The calls that this has ended are now telling their callers so.
  co_await server_.drain(Clock::now() + limits::linger_time);
  server_.abort();
  co_await server_.drain(never);
  co_await audit_.flush();
}

}  // namespace patchbay::cli
