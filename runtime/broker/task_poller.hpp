#pragma once

#include <string>

#include "broker/chat_call.hpp"

namespace patchbay::broker {

/// Polls the task `id` until it ends, and streams its result into `watch`, which is told of its
/// status as progress. `state` is what the server last said of it, as `mcp::TaskReader` gives that.
/// A server that is out of reach is waited for. A task that is given up is cancelled.
Task<Result<mcp::Answer>> follow_task(const ChatCall* call, Upstream* upstream, std::string id,
                                      std::string state, CallWatch* watch);

}  // namespace patchbay::broker
