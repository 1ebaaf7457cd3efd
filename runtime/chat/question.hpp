#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "chat/archive.hpp"
#include "chat/messages.hpp"
#include "chat/open_chat.hpp"

namespace patchbay::chat {

/// Stores a user's message with the uploads that have not been sent. If it `replaces` an earlier
/// one, it takes that one's instead, and all from there on is deleted. The caller holds the chat's
/// lock. Fails as `invalid`, and throws `storage::StorageError`.
Task<Result<MessageRecord>> store_question(Archive* archive, OpenChat* chat, std::string text,
                                           std::optional<std::int64_t> replaces);

}  // namespace patchbay::chat
