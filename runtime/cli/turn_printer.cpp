#include "cli/turn_printer.hpp"

#include <format>
#include <utility>

#include "cli/standard_streams.hpp"
#include "cli/views.hpp"
#include "core/text.hpp"

namespace patchbay::cli {
namespace {

namespace json = boost::json;
using views::field;

/// Of a call's arguments, and of its result.
constexpr std::size_t preview_bytes = 200;

std::string result_preview(const json::value& message) {
  std::string preview = field(message, "/text");
  for (const json::value& block : message.at("content").as_array()) {
    const std::string type = field(block, "/type");
    preview += preview.empty() ? "" : " ";
    const std::string file = field(block, "/file/name");
    preview +=
        type == "text" ? field(block, "/text") : std::format("[{}]", file.empty() ? type : file);
  }
  return printable(preview.empty() ? field(message, "/structuredContent") : preview, preview_bytes);
}

}  // namespace

Result<> TurnPrinter::show_draft(const json::value& draft) {
  if (const Result<> ended = draft.at("restart").as_bool() ? end_draft() : Result<>(); !ended) {
    return ended;
  }
  const std::string status = field(draft, "/status");
  if (std::exchange(status_, status) != status && !status.empty()) {
    note(status);
  }
  if (answer_ != Answer::live) {
    return {};
  }
  const std::string text = printable_lines(field(draft, "/text"));
  written_ += text;
  return write_output(text);
}

Result<> TurnPrinter::show_message(const json::value& message) {
  const std::string role = field(message, "/role");
  if (role == "assistant") {
    return show_answer(message);
  }
  if (role == "tool") {
    note(std::format("> {} {}", tool_label(message),
                     printable(field(message, "/arguments"), preview_bytes)));
    show_result(message);
  } else if (role == "notice" && field(message, "/state") == "warning") {
    note(field(message, "/text"));
  }
  return {};
}

Result<> TurnPrinter::end_draft() {
  const std::string written = std::exchange(written_, {});
  return write_output(written.empty() || written.ends_with('\n') ? "" : "\n");
}

Result<> TurnPrinter::show_answer(const json::value& message) {
  const std::string text =
      answer_ == Answer::hidden ? "" : printable_lines(field(message, "/text"));
  const std::string rest = text.starts_with(written_) ? text.substr(written_.size()) : '\n' + text;
  written_ = text;
  const Result<> outcome = write_output(rest).and_then([this] { return end_draft(); });
  const std::string state = field(message, "/state");
  if (state == "length") {
    note("The answer was cut off at the model's token limit.");
  } else if (state == "refused") {
    note("The model refused to answer.");
  }
  return outcome;
}

void TurnPrinter::show_result(const json::value& message) {
  const std::string state = field(message, "/state");
  if (state == "calling") {
    return;
  }
  const std::string preview = result_preview(message);
  note(
      std::format("< {} {}{}{}", tool_label(message), state, preview.empty() ? "" : ": ", preview));
}

void TurnPrinter::note(std::string_view line) {
  held_notes_ += printable(line) + '\n';
  if (!is_asking_) {
    write_error(std::exchange(held_notes_, {}));
  }
}

void TurnPrinter::open_question(std::string_view question) {
  is_asking_ = true;
  write_error(question);
}

void TurnPrinter::close_question() {
  is_asking_ = false;
  write_error(std::exchange(held_notes_, {}));
}

std::string tool_label(const json::value& call) {
  const std::string server = field(call, "/server");
  return printable(server.empty() ? field(call, "/name") : server + '/' + field(call, "/tool"));
}

}  // namespace patchbay::cli
