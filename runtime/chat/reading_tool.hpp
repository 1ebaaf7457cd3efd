#pragma once

#include <string>

#include "chat/turn_context.hpp"
#include "files/text_page.hpp"

/// The one built-in tool, with which a model pages through its chat's text files.
namespace patchbay::chat {

bool offers_reading_tool(const OpenChat& chat);

/// It has no server.
OfferedTool reading_tool(MemoryBudget& budget);

/// Gives the text for a call of it.
Task<Result<std::string>> read_for_model(TurnContext* context, std::string arguments);

/// Up to `limits::text_page_bytes` from `offset` on, or why it is not to be had as text. The
/// caller's lease covers a FileReader.
Task<Result<files::TextPage>> read_page(files::Files* files, storage::FileRecord file,
                                        std::int64_t offset);

}  // namespace patchbay::chat
