#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <set>
#include "chat/archive.hpp"
#include "chat/messages.hpp"
#include "chat/open_chat.hpp"

/// Gives files that have been written to their chats, each in one commit with the message that
/// shows it. A name that is taken gets a number. The tasks throw `storage::StorageError`.
namespace patchbay::chat {

using storage::FileRecord;

/// It waits for the next message. Gives it as it was saved.
Task<Result<FileRecord>> file_upload(Archive* archive, OpenChat* chat, FileRecord file);

/// A file that the server of a call has written, whether or not that call has ended.
Task<Result<FileRecord>> file_output(Archive* archive, OpenChat* chat, FileRecord file,
                                     std::string preview);

/// Stores how a call ended, with the files that are in its result. If it had a grant, those that
/// were written under it stay on its card, and its links to the `granted` files are resolved.
Task<MessageRecord> file_outcome(Archive* archive, OpenChat* chat, std::int64_t message_id,
                                 CallReport report, std::optional<std::set<std::int64_t>> granted);

}  // namespace patchbay::chat
