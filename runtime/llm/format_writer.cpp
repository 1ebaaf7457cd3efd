#include "llm/format_writer.hpp"

#include <algorithm>
#include <format>

#include "core/crypto.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "llm/json_fields.hpp"

namespace patchbay::llm {
namespace {

/// A model can call a tool by a name that its own provider would refuse in a request.
std::string usable_name(std::string_view name) {
  std::string usable(name.substr(0, limits::alias_length));
  std::ranges::replace_if(usable, [](char c) { return !is_made_of({&c, 1}, "_-"); }, '_');
  return usable.empty() ? "unnamed" : usable;
}

std::string_view usable_arguments(const ToolCall& call) {
  const bool is_usable = is_object(call.arguments) && !has_broken_escape(call.arguments);
  return is_usable ? std::string_view(call.arguments) : "{}";
}

}  // namespace

const FormatWriter::Group FormatWriter::whole_messages;

void FormatWriter::tool(std::string_view name, std::string_view description,
                        std::string_view schema) {
  put(std::exchange(has_tools_, true) ? "," : rules_.tools_opening);
  write_tool(name, description, schema);
}

void FormatWriter::user(std::string_view text, std::span<const Image> images) {
  begin_messages();
  write_user(is_blank(text) ? "(empty)" : text, images);
}

void FormatWriter::answer(const Answer& answer) {
  begin_messages();
  calls_.clear();
  results_ = 0;
  for (const ToolCall& call : answer.calls) {
    calls_.push_back({usable_id(call.id), usable_name(call.name), usable_arguments(call)});
  }
  if (!calls_.empty() && tells_calls()) {
    tell_answer(answer);
  } else if (!calls_.empty() || !is_blank(answer.text)) {
    write_answer(answer, parts_of(answer), calls_);
  }
}

void FormatWriter::result(const ToolResult& result) {
  const Call& call = calls_.at(results_++);
  std::string_view text = result.text;
  if (is_blank(text)) {
    text = result.images.empty() ? "(no output)" : "(an image)";
  }
  if (tells_calls()) {
    const std::string_view outcome = result.is_error ? "failed" : "answered";
    write_user(std::format("[The tool {} {}]\n{}", call.name, outcome, text), result.images);
    return;
  }
  std::string marked;
  if (result.is_error && !rules_.flags_errors) {
    text = marked = "Error: " + std::string(text);
  }
  if (rules_.results_hold_images) {
    write_result(call, text, result.is_error, result.images);
    return;
  }
  write_result(call, text, result.is_error, {});
  waiting_images_.insert(waiting_images_.end(), result.images.begin(), result.images.end());
  if (results_ == calls_.size() && !waiting_images_.empty()) {
    write_user("[The images from the tool results above]", std::exchange(waiting_images_, {}));
  }
}

void FormatWriter::end() {
  begin_messages();
  put(group_ == nullptr ? "" : group_->closing);
  put("]}");
}

void FormatWriter::enter(const Group& group) {
  if (is_in(group)) {
    put(group.separator);
    return;
  }
  if (group_ != nullptr) {
    put(group_->closing);
    put(",");
  }
  put(group.opening);
  group_ = &group;
}

void FormatWriter::put(std::string_view json, std::string_view text) {
  put(json);
  put(json_quote(text));
}

void FormatWriter::put_escaped(std::string_view text) {
  const std::string quoted = json_quote(text);
  out_.text.append(quoted, 1, quoted.size() - 2);
}

void FormatWriter::put_number(std::string_view json, std::uint64_t number) {
  put(json);
  append_number(out_.text, number);
}

void FormatWriter::put_members(std::string_view object) {
  for (const auto& [key, value] : RawJson(object)) {
    out_.text.append(",").append(key.raw()).append(":").append(value);
  }
}

void FormatWriter::put_definition(std::string_view name, std::string_view description,
                                  std::string_view schema_key, std::string_view schema) {
  put(R"("name":)", name);
  put(R"(,"description":)", is_blank(description) ? name : description);
  out_.text.append(",\"").append(schema_key).append("\":").append(schema);
}

void FormatWriter::put_base64(const Image& image) {
  put("\"");
  out_.holes.push_back({.offset = out_.text.size(), .file_id = image.file_id});
  put("\"");
}

void FormatWriter::put_data_url(const Image& image) {
  put("\"data:");
  put_escaped(image.mime_type);
  put(";base64,");
  out_.holes.push_back({.offset = out_.text.size(), .file_id = image.file_id});
  put("\"");
}

void FormatWriter::begin_messages() {
  if (!std::exchange(has_messages_, true)) {
    put(has_tools_ ? rules_.tools_closing : "");
    put(rules_.messages_opening);
  }
}

std::string FormatWriter::usable_id(const std::string& id) {
  // Nine letters and digits suit every provider. They depend only on the history before them, so
  // each request of a chat starts with the same bytes, and caches and signatures hold.
  constexpr std::size_t made_id_length = 9;
  std::string usable = id;
  while (usable.empty() || !rules_.takes_id(usable) ||
         !id_hashes_.insert(std::hash<std::string>()(usable)).second) {
    const Sha256 hash = sha256(std::format("{} {}", id_hashes_.size(), usable));
    usable = to_hex({hash.data(), hash.size()}).substr(0, made_id_length);
  }
  return usable;
}

void FormatWriter::tell_answer(const Answer& answer) {
  Answer told{.text = answer.text};
  for (const Call& call : calls_) {
    told.text += std::format("{}[Called the tool {} with {}]", told.text.empty() ? "" : "\n",
                             call.name, call.arguments);
  }
  write_answer(told, parts_of(told), {});
}

}  // namespace patchbay::llm
