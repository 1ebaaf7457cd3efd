#include "storage/server_store.hpp"

#include <boost/describe/class.hpp>
#include <format>
#include <utility>

#include "storage/json_column.hpp"

namespace patchbay::storage {
namespace {

using Connection = ServerRecord::Connection;

/// An address or an argument holds a key as often as a header does.
struct Secrets {
  std::string url;
  std::map<std::string, std::string> headers;
  std::string command;
  std::vector<std::string> args;
  std::map<std::string, std::string> env;
};
BOOST_DESCRIBE_STRUCT(Secrets, (), (url, headers, command, args, env))

constexpr std::string_view columns =
    "name, folders, protocol, sharing, allow_unconfined, memory_limit_mib, is_active, is_trusted, "
    "disabled_tools, always_ask_tools, timeout_ms, progress_extends_timeout, file_parameters, "
    "secrets";

std::string seal_secrets(const Connection& connection, const Vault& vault) {
  return vault.seal(to_json_column(Secrets{connection.url, connection.headers, connection.command,
                                           connection.args, connection.env}));
}

bool open_secrets(std::string_view sealed, const Vault& vault, Connection& connection) {
  const std::optional<std::string> text = vault.open(sealed);
  if (!text) {
    return false;
  }
  auto secrets = from_json_column<Secrets>(*text);
  connection.url = std::move(secrets.url);
  connection.headers = std::move(secrets.headers);
  connection.command = std::move(secrets.command);
  connection.args = std::move(secrets.args);
  connection.env = std::move(secrets.env);
  return true;
}

ServerRecord read_server(Row row, const Vault& vault) {
  ServerRecord server;
  Connection& connection = server.connection;
  std::string folders;
  std::string disabled_tools;
  std::string always_ask_tools;
  std::string file_parameters;
  std::string sealed;
  row.read(server.id, server.name, folders, connection.protocol, connection.sharing,
           connection.allow_unconfined, connection.memory_limit_mib, server.is_active,
           server.is_trusted, disabled_tools, always_ask_tools, server.timeout,
           server.progress_extends_timeout, file_parameters, sealed);
  connection.folders = from_json_column<decltype(connection.folders)>(folders);
  server.disabled_tools = from_json_column<decltype(server.disabled_tools)>(disabled_tools);
  server.always_ask_tools = from_json_column<decltype(server.always_ask_tools)>(always_ask_tools);
  server.file_parameters = from_json_column<decltype(server.file_parameters)>(file_parameters);
  server.secrets_lost = !open_secrets(sealed, vault, connection);
  return server;
}

/// Binds `columns` and then `more`, runs the statement, and gives the id that it returns.
template <class... More>
std::optional<std::int64_t> write_server(Statement statement, const ServerRecord& server,
                                         const Vault& vault, const More&... more) {
  const Connection& connection = server.connection;
  const std::string folders = to_json_column(connection.folders);
  const std::string disabled_tools = to_json_column(server.disabled_tools);
  const std::string always_ask_tools = to_json_column(server.always_ask_tools);
  const std::string file_parameters = to_json_column(server.file_parameters);
  const std::string sealed = seal_secrets(connection, vault);
  statement.bind(server.name, folders, connection.protocol, connection.sharing,
                 connection.allow_unconfined, connection.memory_limit_mib, server.is_active,
                 server.is_trusted, disabled_tools, always_ask_tools, server.timeout,
                 server.progress_extends_timeout, file_parameters, Blob{sealed}, more...);
  return statement.value<std::int64_t>();
}

}  // namespace

std::vector<ServerRecord> ServerStore::list() {
  return database_.prepare(std::format("SELECT id, {} FROM servers ORDER BY id", columns))
      .rows([this](Row row) { return read_server(row, vault_); });
}

std::optional<std::int64_t> ServerStore::insert(const ServerRecord& server) {
  const std::string sql = std::format(
      "INSERT INTO servers ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT (name) DO NOTHING RETURNING id",
      columns);
  return write_server(database_.prepare(sql), server, vault_);
}

bool ServerStore::update(const ServerRecord& server) {
  const std::string sql = std::format(
      "UPDATE OR IGNORE servers SET ({}) = "
      "(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, iif(?15, secrets, ?14)) "
      "WHERE id = ?16 RETURNING id",
      columns);
  return write_server(database_.prepare(sql), server, vault_, server.secrets_lost, server.id)
      .has_value();
}

void ServerStore::remove(std::int64_t id) {
  database_.prepare("DELETE FROM servers WHERE id = ?").bind(id).run();
}

}  // namespace patchbay::storage
