#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/payload.hpp"
#include "mcp/protocol.hpp"

namespace patchbay::mcp {

/// A request to a server, before it has an id or an era. What it refers to must outlive it.
struct Call {
  std::string_view method;
  std::string_view params;           ///< Members as JSON text, without their braces.
  std::string_view meta;             ///< Members for `_meta`, likewise.
  std::string_view headers;          ///< Lines that mirror `params`, for a modern HTTP server.
  const Spool* arguments = nullptr;  ///< A JSON object, or empty for none.
  bool wants_progress = false;       ///< The progress token is the request's id.
  bool takes_tasks = false;          ///< A modern server may answer with a task.
};

/// A request as it goes out.
struct Request {
  std::uint64_t id = 0;
  Payload body;
  std::string headers;       ///< Lines for HTTP.
  bool is_standing = false;  ///< A subscription, which is answered only when it ends.
};

Request make_request(const Call& call, std::uint64_t id, Revision revision);

}  // namespace patchbay::mcp
