#pragma once

#include <boost/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "cli/api_client.hpp"
#include "cli/approver.hpp"
#include "cli/turn_printer.hpp"
#include "core/descriptor.hpp"
#include "net/sse_parser.hpp"

namespace patchbay::cli {

/// Follows one turn on the appliance to its end. From its construction, SIGINT and SIGTERM stop the
/// turn instead of the program, and a second one ends the program.
class TurnFollower {
 public:
  TurnFollower(const ApiClient& api, std::string chat_id);

  /// Shows `events`. Fails unless the turn ends well, and then leaves no turn running.
  Result<> follow(net::LocalCall& events);

  [[nodiscard]] std::optional<std::int64_t> first_message_id() const {
    return messages_.empty() ? std::nullopt : std::optional(messages_.front().at("id").as_int64());
  }

 private:
  Result<> read_to_end(net::LocalCall& events);
  Result<> wait(net::LocalCall& events);
  Result<> take_events(std::string_view bytes);
  Result<> take_event(std::string_view type, const json::value& event);
  Result<> take_message(const json::value& message);
  Result<> stop();

  const ApiClient& api_;
  std::string chat_id_;
  Descriptor signals_;
  TurnPrinter printer_;
  Approver approver_;
  net::SseParser parser_;
  std::string event_data_;
  json::array messages_;
  std::optional<json::value> ended_chat_;
};

}  // namespace patchbay::cli
