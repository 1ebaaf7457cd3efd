#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// The names and numbers that MCP and JSON-RPC fix.
namespace patchbay::mcp {

/// Oldest first. All but the last are "legacy": they open with the `initialize` handshake.
enum class Revision : std::uint8_t {
  r2024_11_05,
  r2025_03_26,
  r2025_06_18,
  r2025_11_25,
  r2026_07_28
};

inline constexpr Revision newest_legacy = Revision::r2025_11_25;
inline constexpr Revision modern = Revision::r2026_07_28;

inline constexpr std::array<std::string_view, 5> revision_names{
    "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"};

std::string_view name_of(Revision revision);
std::optional<Revision> parse_revision(std::string_view name);

enum class ErrorCode : int {
  parse_error = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  internal = -32603,
  header_mismatch = -32020,
  missing_capability = -32021,
  unsupported_version = -32022,
};

/// The code in the text of an error object.
std::optional<ErrorCode> code_of(std::string_view error);

/// Its message, made fit to be quoted in one of ours.
std::string message_of(std::string_view error);

/// The text of an error object. `data` is JSON, or empty for none.
std::string make_error(ErrorCode code, std::string_view message, std::string_view data = {});

/// The text of a notification. `params` is a JSON object.
std::string make_notification(std::string_view method, std::string_view params = "{}");

/// Patchbay's name and version, as either side states them.
inline constexpr std::string_view implementation =
    R"({"name":"patchbay","title":"Patchbay","version":")" PATCHBAY_VERSION R"("})";

/// Keys in `_meta`.
namespace meta {
inline constexpr std::string_view reserved_prefix = "io.modelcontextprotocol/";
inline constexpr std::string_view protocol_version = "io.modelcontextprotocol/protocolVersion";
inline constexpr std::string_view client_capabilities =
    "io.modelcontextprotocol/clientCapabilities";
inline constexpr std::string_view client_info = "io.modelcontextprotocol/clientInfo";
inline constexpr std::string_view server_info = "io.modelcontextprotocol/serverInfo";
inline constexpr std::string_view subscription_id = "io.modelcontextprotocol/subscriptionId";
}  // namespace meta

/// The names of extensions. The second is also the key in `_meta` that holds a call's grant.
inline constexpr std::string_view tasks_extension = "io.modelcontextprotocol/tasks";
inline constexpr std::string_view files_extension = "patchbay/files";

inline constexpr std::string_view json_type = "application/json";
inline constexpr std::string_view event_stream_type = "text/event-stream";

}  // namespace patchbay::mcp
