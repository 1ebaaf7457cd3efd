#pragma once

#include <boost/json/object.hpp>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "chat/tool_output.hpp"
#include "llm/conversation.hpp"
#include "storage/message_store.hpp"

/// Each kind of message as it is stored, and as a model is given it back.
namespace patchbay::chat {

using storage::MessageRecord;
using storage::MessageState;

/// On the high side for English, and about right for Russian and Chinese.
std::int64_t estimate_tokens(std::size_t bytes);

/// As the API shows a file in a message.
boost::json::object describe_file(const storage::FileRecord& file);

MessageRecord user_message(std::string text, std::span<const storage::FileRecord> attachments);

/// As they were when it was sent.
std::vector<storage::FileRecord> read_attachments(const MessageRecord& message);

MessageRecord notice_message(MessageState state, std::string_view text);

MessageRecord answer_message(const llm::Answer& answer, MessageState state,
                             std::string_view provider, std::string_view model);

/// Without its native part, unless that is for `native_key`.
llm::Answer read_answer(MessageRecord message, std::string_view native_key);

/// A call, and as much of its outcome as is known. It starts out as what must be said of it if the
/// appliance loses power, so that every stored call has a result at all times.
struct CallReport {
  llm::ToolCall call;
  std::string server;
  std::string tool;
  MessageState state = MessageState::interrupted;
  std::string complaint = "Patchbay was restarted during this call, which may or may not have run.";
  ToolOutput output;
  std::chrono::milliseconds duration{};
  /// Its server may yet add files.
  bool awaits_files = false;
};

MessageRecord call_message(const CallReport& report);
CallReport read_report(const MessageRecord& message);

/// With all its images, whether or not the model may be shown them.
llm::ToolResult read_result(MessageRecord message);

}  // namespace patchbay::chat
