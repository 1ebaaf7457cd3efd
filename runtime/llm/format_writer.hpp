#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "llm/answer_parts.hpp"
#include "llm/request_writer.hpp"

namespace patchbay::llm {

/// What Gemini takes in place of a signature, on a call that it did not make.
inline constexpr std::string_view foreign_signature = R"("skip_thought_signature_validator")";

/// What the writers of all formats share: the frame of a request, and turning any history into one
/// that a provider takes. begin() writes the body's first members, and leaves the object open.
class FormatWriter : public RequestWriter {
 public:
  void tool(std::string_view name, std::string_view description, std::string_view schema) final;
  void user(std::string_view text, std::span<const Image> images) final;
  void answer(const Answer& answer) final;
  void result(const ToolResult& result) final;
  void end() final;

 protected:
  struct Rules {
    std::string_view tools_opening = R"(,"tools":[)";
    std::string_view tools_closing = "]";
    std::string_view messages_opening;
    bool (*takes_id)(std::string_view id) = nullptr;
    /// Otherwise they follow the last result, as the user's.
    bool results_hold_images = true;
    /// Otherwise a result's text says that it is an error.
    bool flags_errors = false;
    /// In a request without tools, calls and results must be told as text.
    bool calls_need_tools = false;
  };

  /// A message that may gather several things in a row. Each is a constant, known by its address.
  struct Group {
    std::string_view opening;
    std::string_view separator = ",";
    std::string_view closing;
  };

  /// A call as the provider takes it back.
  struct Call {
    std::string id;
    std::string name;
    /// A JSON object. Valid only during write_answer().
    std::string_view arguments;
  };

  /// For messages that are written whole.
  static const Group whole_messages;

  FormatWriter(RequestPart& out, Rules rules) : out_(out), rules_(rules) {}

  /// Each writes one element, or any number of messages. No text is blank, nor any answer empty.
  virtual void write_tool(std::string_view name, std::string_view description,
                          std::string_view schema) = 0;
  virtual void write_user(std::string_view text, std::span<const Image> images) = 0;
  virtual void write_answer(const Answer& answer, std::span<const Part> parts,
                            std::span<Call> calls) = 0;
  virtual void write_result(const Call& call, std::string_view text, bool is_error,
                            std::span<const Image> images) = 0;

  /// Makes way for the next thing in the open group, or in a new one.
  void enter(const Group& group);
  [[nodiscard]] bool is_in(const Group& group) const { return group_ == &group; }

  void put(std::string_view json) { out_.text += json; }

  /// `json`, and then `text` as a JSON string.
  void put(std::string_view json, std::string_view text);

  /// `text` inside a JSON string that is open.
  void put_escaped(std::string_view text);
  void put_number(std::string_view json, std::uint64_t number);

  /// The members of `object`, each after a comma.
  void put_members(std::string_view object);

  /// A tool's name and description, and its schema under `schema_key`.
  void put_definition(std::string_view name, std::string_view description,
                      std::string_view schema_key, std::string_view schema);

  /// A JSON string with a hole for the image: bare, or as a data URL.
  void put_base64(const Image& image);
  void put_data_url(const Image& image);

 private:
  void begin_messages();
  std::string usable_id(const std::string& id);
  void tell_answer(const Answer& answer);
  [[nodiscard]] bool tells_calls() const { return rules_.calls_need_tools && !has_tools_; }

  RequestPart& out_;
  Rules rules_;
  const Group* group_ = nullptr;
  bool has_tools_ = false;
  bool has_messages_ = false;
  /// Those of the last answer, and how many of them have their result.
  std::vector<Call> calls_;
  std::size_t results_ = 0;
  std::vector<Image> waiting_images_;
  std::unordered_set<std::size_t> id_hashes_;
};

}  // namespace patchbay::llm
