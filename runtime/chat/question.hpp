#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <vector>
#include "chat/archive.hpp"
#include "chat/messages.hpp"
#include "chat/open_chat.hpp"

namespace patchbay::chat {

/// A user's message on its way into a chat, whose lock is held meanwhile. The tasks throw
/// `storage::StorageError`.
struct Question {
  MessageRecord message;
  std::vector<storage::FileRecord> attachments;
  /// An earlier one, which is deleted with all that follows it.
  std::optional<std::int64_t> replaces;
};

/// It takes the uploads that have not been sent, or those of the message that it replaces. Fails as
/// `invalid`.
Task<Result<Question>> prepare_question(Archive* archive, const OpenChat* chat, std::string text,
                                        std::optional<std::int64_t> replaces);

/// Gives the message as it was stored.
Task<MessageRecord> store_question(Archive* archive, OpenChat* chat, Question question);

}  // namespace patchbay::chat
