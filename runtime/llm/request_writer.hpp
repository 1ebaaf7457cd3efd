#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "llm/conversation.hpp"

namespace patchbay::llm {

/// The part of a request's body that has been written and not yet taken away.
struct RequestPart {
  /// Where in `text` an image's bytes belong, as base64.
  struct Hole {
    std::size_t offset = 0;
    std::int64_t file_id = 0;
  };

  std::string text;
  std::vector<Hole> holes;
};

/// Writes the body of one request in a provider's format, a message at a time, so that no history
/// is ever whole in memory. Its owner may empty the part between any two calls.
///
/// The calls come in this order: begin(), each tool(), the messages, end(). The first message is
/// the user's. An answer is followed by one result() for each of its calls, in their order. Beyond
/// that anything goes: two user messages in a row, an empty answer, another provider's call ids,
/// the same id in two answers, arguments that are no JSON, and calls of tools that are not offered.
class RequestWriter {
 public:
  RequestWriter() = default;
  RequestWriter(const RequestWriter&) = delete;
  RequestWriter& operator=(const RequestWriter&) = delete;
  virtual ~RequestWriter() = default;

  /// `instructions` may be empty.
  virtual void begin(std::string_view instructions) = 0;

  /// `schema` is an `AdaptedSchema`'s text.
  virtual void tool(std::string_view name, std::string_view description,
                    std::string_view schema) = 0;

  virtual void user(std::string_view text, std::span<const Image> images = {}) = 0;
  virtual void answer(const Answer& answer) = 0;
  virtual void result(const ToolResult& result) = 0;
  virtual void end() = 0;
};

}  // namespace patchbay::llm
