#pragma once

#include "chat/turn_context.hpp"

namespace patchbay::chat {

/// Asks the model, runs its calls and asks again, until it answers without any, the agent's cap on
/// rounds is reached, the turn is stopped, or the provider fails. The user's message is stored
/// already. However it ends, the chat can go on.
Task<> run_agent(TurnContext* context);

/// The same for a turn that a restart found waiting for `tasks`. It has no model if `choice` says
/// why, and then ends once their outcomes are stored.
Task<> resume_agent(TurnContext* context, std::vector<storage::TaskRecord> tasks, Result<> choice);

}  // namespace patchbay::chat
